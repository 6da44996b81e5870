#pragma once

#include <fmt/base.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace decant {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

/// `fmt::format`, without the header that is slow to compile.
template <typename... Args>
std::string message(fmt::format_string<Args...> pattern, Args&&... arguments) {
  return format_arguments(pattern.str, fmt::make_format_args(arguments...));
}

/// These three know ASCII letters only, which is right for keywords and tags.
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equals_ignoring_case(std::string_view left, std::string_view right);

/// Drops spaces, tabs and line ends from both sides.
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, std::string_view separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// The whole text as a decimal integer, blanks around it aside.
std::optional<int64_t> parse_integer(std::string_view text);

/// A value as a message shows it: in double quotes, on one line, cut short when long.
std::string quoted_value(std::string_view text);

/// A JSON string literal. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

std::string to_base64(std::string_view bytes);

/// "1 row", "12,000 rows".
std::string counted(uint64_t count, std::string_view noun);
/// "12,000".
std::string with_commas(uint64_t count);

/// `did you mean "x"?` for the candidate nearest to a misspelt word, or nothing when none is near.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace decant
