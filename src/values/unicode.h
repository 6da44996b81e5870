#pragma once

#include <string>
#include <string_view>

#include "base/bytes.h"

namespace decant {

// Text is UTF-8 here and UTF-16 in Java, whose lengths and cuts Kettle's results depend on.

bool is_ascii(std::string_view text);
std::u16string to_utf16(std::string_view text);
std::string to_utf8(std::u16string_view text);

/// The character at `position`, which moves past it. A byte that is not UTF-8 gives U+FFFD.
char32_t next_character(std::string_view text, size_t& position);
void append_character(char32_t character, Bytes& out);

/// Java's `String.length`.
size_t java_length(std::string_view text);
/// Java's `Character.isWhitespace`, which leaves out the no-break spaces.
bool is_java_space(char32_t character);
/// The form in which Java's `compareToIgnoreCase` compares a character.
char32_t fold_case(char32_t character);

/// Cuts what `out` holds from `start` on, or adds spaces, to give it a Java length of `length`.
void fit_length(Bytes& out, size_t start, size_t length);

/// Between UTF-8 and a named character set. They throw "unknown_charset".
std::string decode_text(std::string_view bytes, const std::string& charset);
std::string encode_text(std::string_view text, const std::string& charset);

}  // namespace decant
