#include "expr/java_strings.h"

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <charconv>

#include "base/diagnostic.h"
#include "values/unicode.h"

namespace decant::expr {

std::string java_slice(std::string_view text, size_t start, size_t count) {
  if (is_ascii(text)) return std::string(text.substr(std::min(start, text.size()), count));
  const std::u16string units = to_utf16(text);
  return to_utf8(std::u16string_view(units).substr(std::min(start, units.size()), count));
}

size_t byte_offset(std::string_view text, size_t place) {
  size_t offset = 0;
  for (size_t units = 0; units < place && offset < text.size();) {
    units += next_character(text, offset) > 0xFFFF ? 2 : 1;
  }
  return offset;
}

int64_t java_index_of(std::string_view text, std::string_view sought, size_t from) {
  const size_t found = text.find(sought, byte_offset(text, from));
  return found == std::string::npos ? -1 : static_cast<int64_t>(java_length(text.substr(0, found)));
}

std::string repeated(std::string_view text, size_t times) {
  if (text.empty()) return {};
  if (times > kLongestMadeText / text.size()) {
    throw Error("text_too_long", "an expression cannot make a text of more than {}",
                counted(kLongestMadeText, "byte"));
  }
  std::string all;
  all.reserve(text.size() * times);
  for (size_t i = 0; i < times; ++i) all += text;
  return all;
}

std::string in_case(std::string_view text, LetterCase wanted, const std::string& locale) {
  const bool upper = wanted == LetterCase::Upper;
  // In Turkish and Azeri, even the letter i has a case of its own.
  const bool dotted = locale.starts_with("tr") || locale.starts_with("az");
  if (!dotted && is_ascii(text)) return upper ? to_upper(text) : to_lower(text);
  auto wide = icu::UnicodeString::fromUTF8(text);
  const icu::Locale rules(locale.c_str());
  return to_utf8(upper ? wide.toUpper(rules) : wide.toLower(rules));
}

std::string url_encoded(std::string_view text, const std::string& charset) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-*_ ";
  std::string out;
  while (!text.empty()) {
    const size_t special = std::min(text.find_first_of(kPlain), text.size());
    if (special == 0) {
      out += text[0] == ' ' ? '+' : text[0];
    } else {
      for (const char byte : encode_text(text.substr(0, special), charset))
        out += message("%{:02X}", static_cast<uint8_t>(byte));
    }
    text.remove_prefix(std::max<size_t>(special, 1));
  }
  return out;
}

std::optional<std::string> url_decoded(std::string_view text, const std::string& charset) {
  std::string out;
  while (!text.empty()) {
    std::string bytes;
    for (; text.starts_with('%'); text.remove_prefix(3)) {
      uint8_t byte = 0;
      if (text.size() < 3 ||
          std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr != text.data() + 3)
        return std::nullopt;
      bytes += static_cast<char>(byte);
    }
    if (bytes.empty()) {
      out += text[0] == '+' ? ' ' : text[0];
      text.remove_prefix(1);
    } else {
      out += decode_text(bytes, charset);
    }
  }
  return out;
}

}  // namespace decant::expr
