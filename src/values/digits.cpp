#include "values/digits.h"

#include <charconv>
#include <cmath>
#include <limits>

namespace decant {
namespace {

constexpr double kTwoTo53 = 0x1p53;
constexpr double kTwoTo63 = 0x1p63;

/// Java 8 prints a whole number below 2^63 from its exact digits, less a few that mean nothing.
uint64_t without_noise(double whole) {
  const auto exact = static_cast<uint64_t>(whole);
  const uint64_t noise = uint64_t{1} << std::max(0, std::ilogb(whole) - 54);
  uint64_t unit = 1;
  while (unit * 10 <= noise) unit *= 10;
  return (exact + unit / 2) / unit * unit;
}

}  // namespace

void append_padded(int64_t value, int width, Bytes& out) {
  if (value < 0) out.append('-');
  DigitBuffer buffer;
  const Digits digits = digits_of(value < 0 ? -static_cast<uint64_t>(value) : value, buffer);
  for (int i = digits.point; i < std::max(width, 1); ++i) out.append('0');
  out.append({digits.first, static_cast<size_t>(digits.point)});
}

Digits digits_of(uint64_t magnitude, DigitBuffer& buffer) {
  if (magnitude == 0) return {buffer.data(), 0, 0};
  const char* end = std::to_chars(buffer.begin(), buffer.end(), magnitude).ptr;
  const auto count = static_cast<int>(end - buffer.data());
  return {buffer.data(), count, count};
}

Digits digits_of(double magnitude, DigitBuffer& buffer) {
  if (magnitude == 0) return {buffer.data(), 0, 0};
  if (magnitude >= kTwoTo53 && magnitude < kTwoTo63) {
    Digits digits = digits_of(without_noise(magnitude), buffer);
    digits.drop_trailing_zeros();
    return digits;
  }
  // The form is d.ddde+xx, or de+xx.
  char* end =
      std::to_chars(buffer.begin(), buffer.end(), magnitude, std::chars_format::scientific).ptr;
  const char* mark = end[-4] == 'e' ? end - 4 : end - 5;
  int exponent = 0;
  std::from_chars(mark + 2, end, exponent);
  const int point = (mark[1] == '-' ? -exponent : exponent) + 1;
  if (buffer[1] != '.') return {buffer.data(), 1, point};
  buffer[1] = buffer[0];
  return {buffer.data() + 1, static_cast<int>(mark - buffer.data()) - 1, point};
}

std::string java_text(double value) {
  if (std::isnan(value)) return "NaN";
  const std::string sign = std::signbit(value) ? "-" : "";
  if (std::isinf(value)) return sign + "Infinity";
  if (value == 0) return sign + "0.0";
  DigitBuffer buffer;
  const Digits digits = digits_of(std::fabs(value), buffer);
  std::string text(digits.first, digits.count);
  const bool plain = digits.point >= -2 && digits.point <= 7;
  if (plain && digits.point <= 0) return sign + "0." + std::string(-digits.point, '0') + text;
  const size_t whole = plain ? digits.point : 1;
  if (text.size() <= whole) text.resize(whole + 1, '0');
  text.insert(whole, ".");
  return sign + text + (plain ? "" : "E" + std::to_string(digits.point - 1));
}

int64_t java_round(double value) {
  if (std::isnan(value)) return 0;
  if (value >= kTwoTo63) return std::numeric_limits<int64_t>::max();
  if (value <= -kTwoTo63) return std::numeric_limits<int64_t>::min();
  const double below = std::floor(value);
  return static_cast<int64_t>(below) + (value - below >= 0.5 ? 1 : 0);
}

std::optional<int64_t> truncated(double value) {
  if (value >= -kTwoTo63 && value < kTwoTo63) return static_cast<int64_t>(value);
  return std::nullopt;
}

}  // namespace decant
