#include "base/hex.h"

#include <unistd.h>

#include <cerrno>

#include "base/diagnostic.h"
#include "base/number_text.h"

namespace decant {
namespace {

void write_hex(std::string_view bytes, char* at) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const unsigned char byte : bytes) {
    *at++ = kDigits[byte >> 4];
    *at++ = kDigits[byte & 15];
  }
}

}  // namespace

void print_hex(std::string_view bytes, Bytes& out) {
  write_hex(bytes, out.room(2 * bytes.size()));
  out.advance(2 * bytes.size());
}

std::string hex_of(std::string_view bytes) {
  std::string digits(2 * bytes.size(), '0');
  write_hex(bytes, digits.data());
  return digits;
}

std::optional<std::string> bytes_of_hex(std::string_view digits) {
  if (digits.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (; !digits.empty(); digits.remove_prefix(2)) {
    const auto byte = read_whole<uint8_t>(digits.substr(0, 2), 16);
    if (!byte) return std::nullopt;
    bytes += static_cast<char>(*byte);
  }
  return bytes;
}

std::string random_hex(size_t bytes) {
  std::string drawn(bytes, '\0');
  if (::getentropy(drawn.data(), bytes) != 0) throw errno_error("cannot draw a random name", errno);
  return hex_of(drawn);
}

}  // namespace decant
