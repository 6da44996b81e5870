#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace decant {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/// Those that both an int64 and a double hold exactly.
constexpr std::array<int64_t, 19> kPowersOfTen = [] {
  std::array<int64_t, 19> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

/// Writes the last `width` digits of a number, zeros first.
inline void write_digits(char* out, uint32_t value, int width) {
  for (int i = width - 1; i >= 0; --i, value /= 10) out[i] = static_cast<char>('0' + value % 10);
}

/// Appends a number, with zeros in front up to `width` digits.
void append_padded(int64_t value, int width, Bytes& out);

/// A magnitude of 0.d1d2... times ten to the power of `point`, in a buffer that is someone else's.
/// The first digit is not 0, and zero has no digits.
struct Digits {
  char* first = nullptr;
  int count = 0;
  int point = 0;

  void drop_trailing_zeros() {
    while (count > 0 && first[count - 1] == '0') --count;
  }
};

using DigitBuffer = std::array<char, 32>;

Digits digits_of(uint64_t magnitude, DigitBuffer& buffer);
/// The digits that Java 8 prints for a finite double that is not negative.
Digits digits_of(double magnitude, DigitBuffer& buffer);

/// Java's `Double.toString`: "1.0", "1.0E10", "NaN".
std::string java_text(double value);

/// Java's `Math.round`: halves go up, NaN gives 0, and what is too large gives the nearest int64.
int64_t java_round(double value);

/// Without its fraction, or nothing for NaN and for what an int64 cannot hold.
std::optional<int64_t> truncated(double value);

/// A whole text of the form `-123.45` with at most 15 digits, which is exact without a library.
inline std::optional<double> read_short_number(std::string_view text, char decimal) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  if (text.empty() || text.size() > 15) return std::nullopt;
  int64_t whole = 0;
  size_t scale = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (is_digit(text[i])) {
      whole = whole * 10 + (text[i] - '0');
    } else if (text[i] == decimal && scale == 0 && i + 1 < text.size()) {
      scale = text.size() - i - 1;
    } else {
      return std::nullopt;
    }
  }
  const double value = static_cast<double>(whole) / static_cast<double>(kPowersOfTen[scale]);
  return negative ? -value : value;
}

/// A whole text of the form `-123` with at most 18 digits.
inline std::optional<int64_t> read_short_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  if (text.empty() || text.size() > 18) return std::nullopt;
  int64_t value = 0;
  for (const char byte : text) {
    if (!is_digit(byte)) return std::nullopt;
    value = value * 10 + (byte - '0');
  }
  return negative ? -value : value;
}

}  // namespace decant
