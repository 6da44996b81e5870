#pragma once

#include <string>
#include <string_view>

namespace decant {

/// Two small hex digits for each byte.
inline std::string to_hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  text.reserve(2 * bytes.size());
  for (const char byte : bytes) {
    text += kDigits[(byte >> 4) & 0x0F];
    text += kDigits[byte & 0x0F];
  }
  return text;
}

}  // namespace decant
