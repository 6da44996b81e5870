#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "values/decimal.h"
#include "values/number_pattern.h"

namespace decant {
namespace {

/// For the few bytes of a symbol or an affix, a loop beats a call to memcpy.
char* put(char* out, std::string_view text) {
  for (const char byte : text) *out++ = byte;
  return out;
}

char digit_at(const Digits& digits, int index) {
  return index >= 0 && index < digits.count ? digits.first[index] : '0';
}

bool ends_in_half(const Digits& digits, int kept) {
  return kept >= 0 && kept == digits.count - 1 && digits.first[kept] == '5';
}

/// Keeps the first digits. `excess` is the sign of the true value less these digits, which
/// decides what looks like a half.
void round_digits(Digits& digits, int kept, int excess) {
  if (kept >= digits.count) return;
  bool up = kept >= 0 && digits.first[kept] >= '5';
  if (ends_in_half(digits, kept)) {
    up = excess == 0 ? digit_at(digits, kept - 1) % 2 == 1 : excess > 0;
  }
  digits.count = std::max(kept, 0);
  if (!up) return;
  while (digits.count > 0 && digits.first[digits.count - 1] == '9') --digits.count;
  if (digits.count > 0) {
    ++digits.first[digits.count - 1];
  } else {
    digits.first[0] = '1';
    digits.count = 1;
    ++digits.point;
  }
}

/// The sign of a double's exact value less its shortest digits, which end in 5.
int excess_over(double magnitude, const Digits& digits) {
  // Java 8 takes a whole number's digits as too small, and rounds 5.0E-4 as if it were exact.
  if (digits.point >= digits.count) return 1;
  if (digits.count == 1 && digits.point < -2) return 0;
  constexpr int kEnoughDigits = 60;
  std::array<char, kEnoughDigits + 16> exact;
  std::to_chars(exact.begin(), exact.end(), magnitude, std::chars_format::scientific,
                kEnoughDigits);
  exact[1] = exact[0];
  const std::string_view tail(exact.data() + digits.count, kEnoughDigits + 2 - digits.count);
  if (tail[0] != '5') return -1;
  return tail.find_first_not_of('0', 1) == std::string_view::npos ? 0 : 1;
}

/// Rounds by one multiplication, where its error cannot change the result.
std::optional<uint64_t> scaled_safely(double magnitude, size_t places) {
  if (places >= kPowersOfTen.size()) return std::nullopt;
  const double scaled = magnitude * static_cast<double>(kPowersOfTen[places]);
  if (scaled >= 1e14) return std::nullopt;
  const auto nearest = static_cast<int64_t>(scaled + 0.5);  // NOLINT(bugprone-incorrect-roundings)
  if (std::fabs(scaled - static_cast<double>(nearest)) > 0.45) return std::nullopt;
  return nearest;
}

constexpr uint32_t kEightDigits = 100'000'000;
constexpr uint64_t kEightZeros = 0x3030'3030'3030'3030;

/// The digits of a number below `kEightDigits`, a byte for each and the first in the lowest. It
/// splits halves, then pairs, then digits side by side, so that no branch depends on the value.
uint64_t spread_digits(uint64_t value) {
  const uint64_t halves = value / 10'000 | value % 10'000 << 32;
  const uint64_t hundreds = halves * 10'486 >> 20 & 0x7F'0000'007F;
  const uint64_t pairs = hundreds | (halves - hundreds * 100) << 16;
  const uint64_t tens = pairs * 103 >> 10 & 0x000F'000F'000F'000F;
  return tens | (pairs - tens * 10) << 8;
}

/// Writes eight bytes, and returns the end of the first `count`.
char* put_spread(char* out, uint64_t digits, int count) {
  static_assert(std::endian::native == std::endian::little);
  digits |= kEightZeros;
  std::memcpy(out, &digits, sizeof digits);
  return out + count;
}

/// There must be room for `kLongestWhole` bytes.
constexpr size_t kLongestWhole = 20;
char* put_whole(char* out, uint64_t value) {
  if (value >= kEightDigits) return std::to_chars(out, out + kLongestWhole, value).ptr;
  const uint64_t digits = spread_digits(value);
  const int zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
  return put_spread(out, digits >> 8 * zeros, 8 - zeros);
}

char* put_sign(char* out, bool negative) {
  *out = '-';
  return out + (negative ? 1 : 0);
}

}  // namespace

int NumberPattern::shown_digits(const Digits& digits) const {
  if (exponent_digits_ > 0) return max_whole_ + max_fraction_;
  return digits.point + max_fraction_;
}

void NumberPattern::print_integer(int64_t value, Bytes& out) const {
  const uint64_t magnitude = value < 0 ? -static_cast<uint64_t>(value) : value;
  if (prints_plainly() && min_fraction_ == 0) {
    char* const start = out.room(1 + kLongestWhole);
    return out.advance(put_whole(put_sign(start, value < 0), magnitude) - start);
  }
  DigitBuffer buffer;
  print_exact(digits_of(magnitude, buffer), value < 0, out);
}

void NumberPattern::print_number(double value, Bytes& out) const {
  if (std::isnan(value)) return out.append(kJavaNaN);
  const bool negative = std::signbit(value);
  const double magnitude = std::fabs(value) * static_cast<double>(kPowersOfTen[shift_]);
  if (std::isinf(magnitude)) {
    const Affixes& affixes = negative ? negative_ : positive_;
    return out.append(affixes.prefix + std::string(kJavaInfinity) + affixes.suffix);
  }
  DigitBuffer buffer;
  if (const auto scaled = scaled_safely(magnitude, max_fraction_); scaled && !exponent_digits_) {
    if (prints_plainly() && max_fraction_ <= 8) return print_scaled(*scaled, negative, out);
    Digits digits = digits_of(*scaled, buffer);
    digits.point -= max_fraction_;
    return print_digits(digits, negative, out);
  }
  Digits digits = digits_of(magnitude, buffer);
  const int kept = shown_digits(digits);
  round_digits(digits, kept, ends_in_half(digits, kept) ? excess_over(magnitude, digits) : 0);
  print_digits(digits, negative, out);
}

void NumberPattern::print_scaled(uint64_t scaled, bool negative, Bytes& out) const {
  const uint64_t whole = scaled / kPowersOfTen[max_fraction_];
  const uint64_t rest = scaled % kPowersOfTen[max_fraction_];
  const uint64_t fraction = spread_digits(rest * kPowersOfTen[8 - max_fraction_]);
  const int places = std::max(min_fraction_, 8 - std::countl_zero(fraction) / 8);
  char* const start = out.room(1 + kLongestWhole + symbols_.decimal.size() + sizeof fraction);
  char* end = put_sign(start, negative);
  if (whole > 0 || min_whole_ > 0 || places == 0) end = put_whole(end, whole);
  if (places > 0) end = put_spread(put(end, symbols_.decimal), fraction, places);
  out.advance(end - start);
}

void NumberPattern::print_decimal(std::string_view text, Bytes& out) const {
  if (!is_finite_decimal(text)) return out.append(text);
  const DecimalParts parts(text);
  std::array<char, 64> small;
  std::string large(text.size() > small.size() ? text.size() : 0, '\0');
  Digits digits{large.empty() ? small.data() : large.data(), 0,
                static_cast<int>(parts.whole.size())};
  digits.count =
      static_cast<int>(put(put(digits.first, parts.whole), parts.fraction) - digits.first);
  while (digits.count > 0 && *digits.first == '0') {
    digits = {digits.first + 1, digits.count - 1, digits.point - 1};
  }
  print_exact(digits, parts.sign < 0, out);
}

void NumberPattern::print_exact(Digits digits, bool negative, Bytes& out) const {
  digits.drop_trailing_zeros();
  digits.point += shift_;
  round_digits(digits, shown_digits(digits), 0);
  print_digits(digits, negative, out);
}

void NumberPattern::print_digits(Digits digits, bool negative, Bytes& out) const {
  constexpr size_t kPointAndExponent = 24;
  digits.drop_trailing_zeros();
  if (digits.count == 0) digits.point = 0;
  const Affixes& affixes = negative ? negative_ : positive_;
  const size_t whole = std::max(digits.point, max_whole_) * (1 + symbols_.grouping.size());
  char* const start = out.room(affixes.prefix.size() + whole + max_fraction_ + exponent_digits_ +
                               kPointAndExponent + affixes.suffix.size());
  char* end = put(start, affixes.prefix);
  end = exponent_digits_ > 0 ? write_scientific(digits, end) : write_fixed(digits, end);
  out.advance(put(end, affixes.suffix) - start);
}

char* NumberPattern::write_fixed(const Digits& digits, char* out) const {
  const int fraction = std::max(min_fraction_, digits.count - digits.point);
  const int whole = std::max({min_whole_, digits.point, fraction == 0 ? 1 : 0});
  for (int place = whole; place > 0; --place) {
    *out++ = digit_at(digits, digits.point - place);
    if (group_size_ > 0 && place > 1 && (place - 1) % group_size_ == 0) {
      out = put(out, symbols_.grouping);
    }
  }
  if (fraction > 0 || always_point_) out = put(out, symbols_.decimal);
  for (int place = 0; place < fraction; ++place) *out++ = digit_at(digits, digits.point + place);
  return out;
}

char* NumberPattern::write_scientific(const Digits& digits, char* out) const {
  int whole = min_whole_;
  // In engineering notation, such as ##0.#E0, the exponent is a multiple of the whole digits.
  if (max_whole_ > 1 && max_whole_ > min_whole_) {
    const auto exponent = floor_divide(digits.point - 1, max_whole_) * max_whole_;
    whole = digits.count == 0 ? 1 : digits.point - static_cast<int>(exponent);
  }
  const int total = std::max({digits.count, min_whole_ + min_fraction_, whole});
  for (int i = 0; i < total; ++i) {
    if (i == whole) out = put(out, symbols_.decimal);
    *out++ = digit_at(digits, i);
  }
  if (always_point_ && total == whole) out = put(out, symbols_.decimal);
  const int exponent = digits.count == 0 ? 0 : digits.point - whole;
  out = put(out, exponent < 0 ? "E-" : "E");
  int width = 1;
  while (std::abs(exponent) >= kPowersOfTen[width]) ++width;
  width = std::max(width, exponent_digits_);
  write_digits(out, std::abs(exponent), width);
  return out + width;
}

}  // namespace decant
