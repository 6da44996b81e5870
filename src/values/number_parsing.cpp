#include <unicode/uchar.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "values/decimal.h"
#include "values/number_pattern.h"
#include "values/unicode.h"

namespace decant {
namespace {

/// Takes a digit of any script off the text, or gives -1.
int take_digit(std::string_view& text) {
  if (text.empty()) return -1;
  size_t length = 0;
  const char32_t character = next_character(text, length);
  const int digit = u_charDigitValue(static_cast<UChar32>(character));
  if (digit >= 0) text.remove_prefix(length);
  return digit;
}

/// Takes "E12" or "E-12". Java 8 knows neither a small e nor a plus sign here.
int64_t take_exponent(std::string_view& text) {
  constexpr int64_t kBeyondAnyNumber = 1'000'000'000;
  if (!text.starts_with('E')) return 0;
  const bool negative = text.starts_with("E-");
  std::string_view rest = text.substr(negative ? 2 : 1);
  int64_t exponent = 0;
  for (int digit = take_digit(rest); digit >= 0; digit = take_digit(rest)) {
    exponent = std::min(exponent * 10 + digit, kBeyondAnyNumber);
    text = rest;
  }
  return negative ? -exponent : exponent;
}

/// Of the positive and negative forms still possible, keeps that with the longer affix here.
void match_affixes(std::string_view& text, std::string_view plus, std::string_view minus,
                   bool& positive, bool& negative) {
  positive = positive && text.starts_with(plus);
  negative = negative && text.starts_with(minus);
  if (positive && negative) {
    positive = plus.size() >= minus.size();
    negative = minus.size() >= plus.size();
  }
  if (positive || negative) text.remove_prefix(positive ? plus.size() : minus.size());
}

}  // namespace

/// `digits` times ten to the power of `exponent`, before any percent sign is applied.
struct NumberPattern::Scanned {
  std::string digits;  ///< Without leading zeros.
  int64_t exponent = 0;
  bool negative = false;
  bool infinite = false;

  std::string text() const {
    return (negative ? "-0" : "0") + digits + "E" + std::to_string(exponent);
  }
  /// Java keeps these as a long, and all others as a double.
  std::optional<int64_t> whole_value() const {
    const size_t zeros = digits.size() - (digits.find_last_not_of('0') + 1);
    if (infinite || exponent + static_cast<int64_t>(zeros) < 0) return std::nullopt;
    const auto number = Decimal::parse(text());
    return number ? number->to_integer() : std::nullopt;
  }
};

bool NumberPattern::scan_digits(std::string_view& text, Scanned& number) const {
  bool any_digit = false;
  bool in_fraction = false;
  // Grouping symbols count only once a digit follows them.
  bool after_grouping = false;
  std::string_view rest = text;
  while (true) {
    if (const int digit = take_digit(rest); digit >= 0) {
      if (digit > 0 || !number.digits.empty()) number.digits += static_cast<char>('0' + digit);
      if (in_fraction) --number.exponent;
      any_digit = true;
      after_grouping = false;
    } else if (!in_fraction && rest.starts_with(symbols_.decimal)) {
      rest.remove_prefix(symbols_.decimal.size());
      in_fraction = true;
    } else if (!in_fraction && group_size_ > 0 && rest.starts_with(symbols_.grouping)) {
      text = rest;
      rest.remove_prefix(symbols_.grouping.size());
      after_grouping = true;
    } else {
      break;
    }
  }
  number.exponent += take_exponent(rest);
  if (!after_grouping) text = rest;
  return any_digit;
}

std::optional<NumberPattern::Scanned> NumberPattern::scan(std::string_view text,
                                                          bool lenient) const {
  bool positive = true;
  bool negative = true;
  match_affixes(text, positive_.prefix, negative_.prefix, positive, negative);
  Scanned number;
  number.infinite = text.starts_with(kJavaInfinity);
  if (number.infinite) {
    text.remove_prefix(kJavaInfinity.size());
  } else if (!scan_digits(text, number)) {
    return std::nullopt;
  }
  match_affixes(text, positive_.suffix, negative_.suffix, positive, negative);
  if (positive == negative || (!lenient && !text.empty())) return std::nullopt;
  number.negative = negative;
  return number;
}

double NumberPattern::to_number(const Scanned& number) const {
  double value = HUGE_VAL;
  if (!number.infinite) {
    const std::string text = number.text();
    const auto error = std::from_chars(text.data(), text.data() + text.size(), value).ec;
    const bool tiny = number.exponent + static_cast<int64_t>(number.digits.size()) < 0;
    if (error != std::errc() && tiny) value = 0;
  }
  return std::copysign(value, number.negative ? -1 : 1) / static_cast<double>(kPowersOfTen[shift_]);
}

std::optional<int64_t> NumberPattern::parse_integer(std::string_view text, bool lenient) const {
  if (plain_affixes_) {
    if (const auto quick = read_short_integer(text)) return quick;
    if (const auto quick = read_short_number(text, symbols_.decimal[0])) return truncated(*quick);
  }
  const auto number = scan(text, lenient);
  if (!number) return std::nullopt;
  if (const auto whole = number->whole_value()) return *whole / kPowersOfTen[shift_];
  const double value = to_number(*number);
  // Just below the least int64, a double would round up to it.
  return value <= -0x1p63 ? std::nullopt : truncated(value);
}

std::optional<double> NumberPattern::parse_number(std::string_view text, bool lenient) const {
  if (plain_affixes_) {
    if (const auto quick = read_short_number(text, symbols_.decimal[0])) return quick;
    if (reads_plain_numbers() && is_plain_decimal(text)) return decimal_to_number(text);
  }
  if (lenient ? text.starts_with(kJavaNaN) : text == kJavaNaN) return std::nan("");
  const auto number = scan(text, lenient);
  if (!number) return std::nullopt;
  return to_number(*number);
}

std::optional<std::string> NumberPattern::parse_decimal(std::string_view text, bool lenient) const {
  const auto number = scan(text, lenient);
  if (!number || number->infinite) return std::nullopt;
  const auto value = Decimal::parse(number->text());
  if (!value) return std::nullopt;
  if (shift_ == 0) return value->text();
  const Decimal share = value->divided_by(Decimal(kPowersOfTen[shift_]));
  return share.with_scale(std::max(share.scale(), value->scale()), Rounding::Down).text();
}

}  // namespace decant
