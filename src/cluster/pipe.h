#pragma once

#include <cstdint>
#include <optional>
#include <string>

// Blocking reads and writes on a pipe to the launcher, in Wire's form.

namespace decant::cluster {

/// False when the other end is closed.
bool write_all(int pipe, std::string_view bytes);
/// These give nothing at the end of the pipe.
std::optional<int64_t> read_number(int pipe);
std::optional<std::string> read_text(int pipe);

}  // namespace decant::cluster
