#include "values/unicode.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "base/diagnostic.h"

namespace decant {
namespace {

constexpr char32_t kLastOfOneUnit = 0xFFFF;

Error unknown_charset(const std::string& charset) {
  return {"unknown_charset", "{} is not a character set", quoted_value(charset)};
}

}  // namespace

bool is_ascii(std::string_view text) {
  uint64_t seen = 0;
  constexpr size_t kStride = 4 * sizeof(uint64_t);
  for (uint64_t words[4]; text.size() >= kStride; text.remove_prefix(kStride)) {
    std::memcpy(words, text.data(), kStride);
    seen |= words[0] | words[1] | words[2] | words[3];
  }
  for (const unsigned char byte : text) seen |= byte;
  return (seen & 0x8080808080808080) == 0;
}

std::u16string to_utf16(std::string_view text) {
  return std::u16string(std::u16string_view(icu::UnicodeString::fromUTF8(text)));
}

std::string to_utf8(std::u16string_view text) {
  std::string result;
  return icu::UnicodeString::readOnlyAlias(text).toUTF8String(result);
}

char32_t next_character(std::string_view text, size_t& position) {
  UChar32 character = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside the macro
  U8_NEXT_OR_FFFD(text.data(), position, text.size(), character);
  return character;
}

void append_character(char32_t character, Bytes& out) {
  char* room = out.room(U8_MAX_LENGTH);
  size_t size = 0;
  U8_APPEND_UNSAFE(room, size, character);
  out.advance(size);
}

size_t java_length(std::string_view text) {
  size_t length = 0;
  for (const unsigned char byte : text) length += ((byte & 0xC0) != 0x80) + (byte >= 0xF0);
  return length;
}

bool is_java_space(char32_t character) {
  if (character > ' ' && character < 0x1680) return false;
  return character == ' ' || u_isWhitespace(static_cast<UChar32>(character));
}

char32_t fold_case(char32_t character) {
  if (character < 0x80) return character >= 'A' && character <= 'Z' ? character + 32 : character;
  if (character > kLastOfOneUnit) return character;
  return u_tolower(u_toupper(static_cast<UChar32>(character)));
}

void fit_length(Bytes& out, size_t start, size_t length) {
  const std::string_view text = out.view().substr(start);
  size_t end = 0;
  while (end < text.size()) {
    size_t next = end;
    const size_t units = next_character(text, next) > kLastOfOneUnit ? 2 : 1;
    if (units > length) break;
    length -= units;
    end = next;
  }
  out.truncate(start + end);
  std::memset(out.room(length), ' ', length);
  out.advance(length);
}

std::string decode_text(std::string_view bytes, const std::string& charset) {
  const icu::UnicodeString text(bytes.data(), static_cast<int32_t>(bytes.size()), charset.c_str());
  if (text.isBogus()) throw unknown_charset(charset);
  return to_utf8(text);
}

std::string encode_text(std::string_view text, const std::string& charset) {
  const auto wide = icu::UnicodeString::fromUTF8(text);
  std::string bytes(wide.extract(0, wide.length(), nullptr, 0, charset.c_str()), '\0');
  if (bytes.empty() && !text.empty()) throw unknown_charset(charset);
  wide.extract(0, wide.length(), bytes.data(), bytes.size(), charset.c_str());
  return bytes;
}

}  // namespace decant
