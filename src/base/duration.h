#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace decant {

/// Seconds, from "90", "30s", "15m", "2h" or "7d". Throws "bad_option" for anything else.
int64_t parse_duration(std::string_view text);

/// "2 hours", "90 seconds".
std::string duration_text(int64_t seconds);

}  // namespace decant
