#pragma once

#include <optional>
#include <string>
#include <string_view>

// What Java does with strings, on UTF-8. Places and lengths count UTF-16 units.

namespace decant::expr {

/// The longest text that an expression may make by repeating or padding.
constexpr size_t kLongestMadeText = size_t{1} << 28;

/// At most `count` units from `start`, which may lie beyond the end.
std::string java_slice(std::string_view text, size_t start, size_t count = std::string::npos);
/// The byte at which a place is, or the text's size.
size_t byte_offset(std::string_view text, size_t place);
/// -1 when it is not there.
int64_t java_index_of(std::string_view text, std::string_view sought, size_t from = 0);
/// Throws "text_too_long" past kLongestMadeText.
std::string repeated(std::string_view text, size_t times);

enum class LetterCase { Lower, Upper };
std::string in_case(std::string_view text, LetterCase wanted, const std::string& locale);

/// As an HTML form does, so a space is a plus sign.
std::string url_encoded(std::string_view text, const std::string& charset);
/// Nothing where two hex digits do not follow a percent sign.
std::optional<std::string> url_decoded(std::string_view text, const std::string& charset);

}  // namespace decant::expr
