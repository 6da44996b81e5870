#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace decant::expr {

// Codes that words share when they sound alike in English, as Apache Commons Codec gives them.

/// These two pass over all but the letters A to Z.
std::string soundex(std::string_view text);
std::string refined_soundex(std::string_view text);
/// At most four characters.
std::string metaphone(std::string_view text);
/// The primary code, of at most four characters; nothing for a blank text.
std::optional<std::string> double_metaphone(std::string_view text);

}  // namespace decant::expr
