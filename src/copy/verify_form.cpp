#include "copy/verify_form.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "values/iso_8601.h"

namespace decant::copy {
namespace {

enum class Tag : char {
  Null,
  Lowest,
  Negative,
  Zero,
  Positive,
  Highest,
  NotANumber,
  Instant,
  Text
};

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
constexpr int64_t kLargestExponent = 1'000'000;

void append_tag(Tag tag, Bytes& out) { out.append(static_cast<char>(tag)); }

template <typename Signed>
void append_ordered(Signed value, Bytes& out) {
  for (int shift = 8 * (sizeof(Signed) - 1), sign = 0x80; shift >= 0; shift -= 8, sign = 0) {
    out.append(static_cast<char>((value >> shift) ^ sign));
  }
}

void append_bytes(std::string_view bytes, Bytes& out) {
  append_tag(Tag::Text, out);
  for (size_t zero = 0; (zero = bytes.find('\0')) != kNone; bytes.remove_prefix(zero + 1)) {
    out.append(bytes.substr(0, zero + 1));
    out.append('\1');
  }
  out.append(bytes);
  out.append(std::string_view("\0\0", 2));
}

void append_instant(Timestamp instant, Bytes& out) {
  append_tag(Tag::Instant, out);
  append_ordered(instant.seconds, out);
  append_ordered(static_cast<int32_t>(instant.nanos), out);
}

std::string_view take_digits(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char byte) { return byte < '0' || byte > '9'; });
  const std::string_view digits = text.substr(0, end - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& text, char mark) {
  const bool is_there = text.starts_with(mark);
  if (is_there) text.remove_prefix(1);
  return is_there;
}

std::string_view without_leading_zeros(std::string_view digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::string_view without_trailing(char byte, std::string_view text) {
  return text.substr(0, text.find_last_not_of(byte) + 1);
}

bool append_non_finite(std::string_view word, bool is_negative, Bytes& out) {
  const bool is_infinite =
      equals_ignoring_case(word, "infinity") || equals_ignoring_case(word, "inf");
  if (!is_infinite && !equals_ignoring_case(word, "nan")) return false;
  const Tag end = is_negative ? Tag::Lowest : Tag::Highest;
  append_tag(is_infinite ? end : Tag::NotANumber, out);
  return true;
}

/// The power of ten and the digits that matter. Appends nothing for a text that is no number.
bool append_decimal(std::string_view text, Bytes& out) {
  const bool is_negative = take(text, '-');
  if (!is_negative) take(text, '+');
  const std::string_view unsigned_text = text;
  std::string_view whole = take_digits(text);
  std::string_view fraction = take(text, '.') ? take_digits(text) : "";
  if (whole.empty() && fraction.empty()) return append_non_finite(unsigned_text, is_negative, out);
  int64_t exponent = 0;
  if (take(text, 'e') || take(text, 'E')) {
    take(text, '+');
    exponent = parse_integer(text).value_or(kLargestExponent);
    if (exponent >= kLargestExponent || exponent <= -kLargestExponent) return false;
  } else if (!text.empty()) {
    return false;
  }

  whole = without_leading_zeros(whole);
  fraction = without_trailing('0', fraction);
  exponent += std::ssize(whole);
  if (whole.empty()) {
    exponent -= std::ssize(fraction) - std::ssize(without_leading_zeros(fraction));
    fraction = without_leading_zeros(fraction);
  }
  if (fraction.empty()) whole = without_trailing('0', whole);
  if (whole.empty() && fraction.empty()) {
    append_tag(Tag::Zero, out);
    return true;
  }
  append_tag(is_negative ? Tag::Negative : Tag::Positive, out);
  const size_t start = out.size();
  append_ordered(static_cast<int32_t>(exponent), out);
  out.append(whole);
  out.append(fraction);
  out.append('\0');
  for (size_t i = start; is_negative && i < out.size(); ++i)
    out.data()[i] = static_cast<char>(~out.data()[i]);
  return true;
}

template <typename Number, typename... Style>
void append_printed(Number number, Bytes& out, Style... style) {
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), number, style...).ptr;
  append_decimal({text.data(), static_cast<size_t>(end - text.data())}, out);
}

/// "12:00:00.50" as "12:00:00.5".
std::string_view without_idle_fraction(std::string_view time) {
  const size_t dot = time.rfind('.');
  if (dot == kNone || time.find_first_not_of(kDigits, dot + 1) != kNone) return time;
  return without_trailing('.', without_trailing('0', time));
}

bool is_declared_as(const Field& field, std::initializer_list<std::string_view> names) {
  const std::string declared = to_lower(field.native_type);
  return std::ranges::find(names, trim(std::string_view(declared).substr(0, declared.find('(')))) !=
         names.end();
}

}  // namespace

CanonicalForm::CanonicalForm(const Field& source, const Field& target) {
  const auto either_is = [&](std::initializer_list<std::string_view> names) {
    return is_declared_as(source, names) || is_declared_as(target, names);
  };
  is_boolean_ = source.type == Type::Boolean || target.type == Type::Boolean;
  is_number_ = is_boolean_ || is_numeric(source.type) || is_numeric(target.type);
  is_instant_ = is_temporal(source.type) || is_temporal(target.type);
  is_single_precision_ = either_is({"real", "float", "float4", "float unsigned"});
  is_padded_ = either_is({"char", "character", "bpchar", "nchar"}) && source.type == target.type;
  is_time_of_day_ = either_is({"time", "time without time zone"});
  is_uuid_ = either_is({"uuid", "uniqueidentifier"});
}

void CanonicalForm::append(const Column& column, size_t row, Bytes& out) const {
  if (column.is_null(row)) return append_tag(Tag::Null, out);
  switch (column.type()) {
    case Type::Integer:
      return append_printed(column.integer(row), out);
    case Type::Boolean:
      return append_printed(column.boolean(row) ? 1 : 0, out);
    case Type::Number:
      return append_number(column.number(row), out);
    case Type::Date:
      return append_instant(Timestamp::from_millis(column.integer(row)), out);
    case Type::Timestamp:
      return append_instant(column.timestamp(row), out);
    case Type::Binary:
      return append_bytes(column.text(row), out);
    case Type::BigNumber:
    case Type::String:
      return append_string(column.text(row), out);
  }
}

void CanonicalForm::append_number(double number, Bytes& out) const {
  // One side may give a single's 0.1 as that, and the other as 0.10000000149011612.
  const bool is_single = is_single_precision_ &&
                         std::abs(number) <= std::numeric_limits<float>::max() &&
                         static_cast<float>(number) == number;
  if (is_single)
    return append_printed(static_cast<float>(number), out, std::chars_format::scientific);
  append_printed(number, out, std::chars_format::scientific);
}

void CanonicalForm::append_string(std::string_view text, Bytes& out) const {
  if (is_padded_) text = without_trailing(' ', text);
  if (is_number_ && append_decimal(text, out)) return;
  if (is_boolean_) {
    const std::string word = to_lower(text);
    if (word == "true" || word == "t") return append_printed(1, out);
    if (word == "false" || word == "f") return append_printed(0, out);
  }
  if (is_instant_) {
    if (const auto instant = parse_iso_8601(text, utc_)) return append_instant(*instant, out);
  }
  if (is_uuid_) return append_bytes(to_lower(text), out);
  append_bytes(is_time_of_day_ ? without_idle_fraction(text) : text, out);
}

}  // namespace decant::copy
