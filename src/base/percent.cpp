#include "base/percent.h"

#include <charconv>

#include "base/text.h"

namespace decant {
namespace {

bool is_letter_or_digit(char byte) {
  return (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
         (byte >= 'A' && byte <= 'Z');
}

}  // namespace

std::string percent_encoded(std::string_view text, std::string_view kept) {
  std::string encoded;
  for (const char byte : text) {
    if (is_letter_or_digit(byte) || kept.find(byte) != std::string_view::npos) {
      encoded += byte;
    } else {
      encoded += message("%{:02X}", static_cast<unsigned char>(byte));
    }
  }
  return encoded;
}

std::string form_encoded(std::string_view text) {
  return replace_all(percent_encoded(text, "-._* "), " ", "+");
}

std::string percent_decoded(std::string_view text, bool plus_is_space) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const char* digits = text.data() + i + 1;
    unsigned char byte = 0;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      plain += static_cast<char>(byte);
      i += 2;
    } else {
      plain += plus_is_space && text[i] == '+' ? ' ' : text[i];
    }
  }
  return plain;
}

}  // namespace decant
