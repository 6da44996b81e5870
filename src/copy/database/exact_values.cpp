#include "copy/database/exact_values.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/number_text.h"
#include "db/sql_text.h"
#include "values/decimal.h"
#include "values/digits.h"

namespace decant::copy {
namespace {

using db::Product;

constexpr Fault kNoNumber = "is not a number";
constexpr Fault kOutOfRange = "is out of the range";
constexpr Fault kRounded = "would be rounded";
constexpr Fault kTooLong = "is too long";
constexpr Fault kFinerSeconds = "has a finer fraction of a second than fits";

std::optional<std::string> plain_digits(std::string_view text) {
  if (is_plain_decimal(text) || is_nan_or_infinity(text)) {
    return std::string(text);
  }
  const std::optional<Decimal> number = Decimal::parse(text);
  return number ? std::optional(number->text()) : std::nullopt;
}

std::string shortest_digits(double value) {
  Bytes text;
  db::print_number(value, text);
  return plain_digits(text.view()).value_or("NaN");
}

/// Whether a double prints as these digits, in its shortest form or in 17, or is this whole number.
bool is_double(const std::string& digits, double value) {
  if (!is_finite_decimal(digits)) return true;
  if (!std::isfinite(value)) return false;
  if (compare_decimals(shortest_digits(value), digits) == 0) return true;
  if (compare_decimals(plain_digits(message("{:.17g}", value)).value_or("NaN"), digits) == 0 &&
      value != std::trunc(value))
    return true;
  return value == std::trunc(value) && compare_decimals(message("{:.0f}", value), digits) == 0;
}

Fault append_number(std::string_view text, ColumnBuilder& column) {
  const std::optional<std::string> digits = plain_digits(text);
  if (!digits) return kNoNumber;
  if (column.type() == Type::BigNumber) {
    column.append_text(*digits);
  } else if (column.type() == Type::Number) {
    const double value = decimal_to_number(*digits);
    if (!is_double(*digits, value)) return kRounded;
    column.append_number(value);
  } else {
    if (!is_finite_decimal(*digits)) return kOutOfRange;
    if (!DecimalParts(*digits).fraction.empty()) return kRounded;
    const std::optional<int64_t> whole = parse_integer(digits->substr(0, digits->find('.')));
    if (!whole) return kOutOfRange;
    column.append_integer(*whole);
  }
  return {};
}

Fault append_boolean(std::string_view text, ColumnBuilder& column) {
  const auto is_among = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto word) { return equals_ignoring_case(text, word); });
  };
  const bool is_true = is_among({"1", "t", "true", "y", "yes"});
  if (!is_true && !is_among({"0", "f", "false", "n", "no"})) return "is neither true nor false";
  column.append_boolean(is_true);
  return {};
}

Fault append_time(std::string_view text, ColumnBuilder& column) {
  const std::optional<db::SqlTime> time = db::parse_sql_time(text);
  if (!time || text[2] == ':') return "is not a date in the form 2015-10-22 01:02:03";
  const Timestamp instant{time->wall.seconds - time->offset.value_or(0), time->wall.nanos};
  if (column.type() == Type::Date && instant.nanos != 0) return "has a time of day, which is lost";
  append_instant(instant, column);
  return {};
}

bool is_all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char byte) { return is_digit(byte); });
}

int64_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

Fault append_parsed(std::string_view text, ColumnBuilder& column) {
  if (is_numeric(column.type())) return append_number(text, column);
  if (is_temporal(column.type())) return append_time(text, column);
  if (column.type() == Type::Boolean) return append_boolean(text, column);
  column.append_text(text);
  return {};
}

Fault append_bits_as_bytes(std::string_view digits, ColumnBuilder& column) {
  if (digits.empty() || digits.find_first_not_of("01") != std::string_view::npos) {
    return "is not a string of bits";
  }
  std::string bytes((digits.size() + 7) / 8, '\0');
  for (size_t bit = 0; bit < digits.size(); ++bit) {
    if (digits[digits.size() - 1 - bit] == '0') continue;
    char& byte = bytes[bytes.size() - 1 - bit / 8];
    byte = static_cast<char>(byte | (1 << (bit % 8)));
  }
  column.append_text(bytes);
  return {};
}

void append_bytes_as_bits(std::string_view bytes, size_t count, ColumnBuilder& column) {
  for (size_t bit = count; bit-- > 0;) {
    const bool is_set =
        bit / 8 < bytes.size() && ((bytes[bytes.size() - 1 - bit / 8] >> (bit % 8)) & 1) != 0;
    column.characters().append(is_set ? '1' : '0');
  }
  column.end_text();
}

Fault integer_fault(int64_t value, const SqlType& type) {
  constexpr int kFirstYear = 1901;
  if (value < type.least || value > type.most) return kOutOfRange;
  // MySQL takes 5 for 2005.
  return value > 0 && value < kFirstYear && type.native.starts_with("year") ? kOutOfRange : Fault();
}

Fault decimal_fault(std::string_view digits, const SqlType& type) {
  if (!is_finite_decimal(digits)) {
    const bool holds = type.product == Product::Sqlite ||
                       (type.product == Product::PostgreSql && (type.size < 0 || digits == "NaN"));
    return holds ? Fault() : kOutOfRange;
  }
  if (!type.scale) return {};
  const DecimalParts parts(digits);
  if (parts.sign == 0) return {};
  if (std::ssize(parts.fraction) > std::max(*type.scale, 0)) return kRounded;
  if (*type.scale < 0 && !parts.whole.ends_with(std::string(-*type.scale, '0'))) return kRounded;
  return std::ssize(parts.whole) > std::max<int64_t>(type.size - *type.scale, 0) ? kOutOfRange
                                                                                 : Fault();
}

Fault float_fault(double value, const SqlType& type) {
  if (!std::isfinite(value)) {
    const bool holds = type.product == Product::PostgreSql || type.product == Product::Redshift ||
                       type.product == Product::Oracle || type.product == Product::Hive ||
                       (type.product == Product::Sqlite && std::isinf(value));
    return holds ? Fault() : kOutOfRange;
  }
  if (type.family == Family::Float) {
    const auto narrow = static_cast<float>(value);
    if (narrow != value && widen_float(narrow) != value) return kRounded;
    value = widen_float(narrow);
  }
  return type.scale ? decimal_fault(shortest_digits(value), type) : Fault();
}

Fault time_fault(Timestamp time, const SqlType& type) {
  const bool any_year = type.product == Product::PostgreSql || type.product == Product::Sqlite;
  if (!any_year && !db::has_four_digit_year(time)) return kOutOfRange;
  if (db::is_infinite(time)) return {};
  if (type.family == Family::Date) {
    const bool at_midnight = time.nanos == 0 && time.seconds % kSecondsPerDay == 0;
    // SQLite keeps whatever it is given.
    return at_midnight || type.product == Product::Sqlite ? Fault()
                                                          : "has a time of day, which is lost";
  }
  if (type.product == Product::MySql && type.family == Family::Instant && time.seconds < 1) {
    return kOutOfRange;
  }
  const auto step =
      static_cast<int64_t>(kPowersOfTen[9 - std::clamp(type.scale.value_or(9), 0, 9)]);
  return time.nanos % step == 0 ? Fault() : kFinerSeconds;
}

Fault time_of_day_fault(std::string_view text, const SqlType& type) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const size_t point = std::min(text.find('.'), text.size());
  const std::vector<std::string> parts = split(text.substr(0, point), ":");
  std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  const bool has_form = parts.size() == 3 || (parts.size() == 2 && fraction.empty());
  if (!has_form || !std::ranges::all_of(parts, is_all_digits) ||
      !(fraction.empty() || is_all_digits(fraction)) || parts.back() >= "60") {
    return "is not a time in the form 01:02:03";
  }
  while (fraction.ends_with('0')) fraction.remove_suffix(1);
  return std::ssize(fraction) > type.scale.value_or(9) ? kFinerSeconds : Fault();
}

Fault length_fault(std::string_view text, const SqlType& type, bool padding) {
  if (text.empty() && type.product == Product::Oracle) return "would become NULL";
  if (type.padded && padding) {
    while (text.ends_with(' ')) text.remove_suffix(1);
  }
  // MySQL strips them all. The others give back a full column's as they were.
  if (type.padded && text.ends_with(' ') &&
      (type.product == Product::MySql || count_characters(text) != type.size)) {
    return "would lose its trailing spaces";
  }
  if (type.size < 0 || std::ssize(text) <= type.size) return {};
  const bool counts_bytes =
      type.sized_in_bytes && (type.collation.empty() || type.collation.starts_with("utf8"));
  return counts_bytes || count_characters(text) > type.size ? kTooLong : Fault();
}

Fault bytes_fault(std::string_view bytes, const SqlType& type) {
  if (type.size >= 0 && std::ssize(bytes) > type.size) return kTooLong;
  return type.padded && std::ssize(bytes) < type.size ? "would be filled up with zeros" : Fault();
}

Fault choice_fault(std::string_view text, const SqlType& type) {
  constexpr Fault kNoChoice = "is not exactly what the column allows";
  if (type.family == Family::Choice) {
    return std::ranges::count(type.choices, text) > 0 ? Fault() : kNoChoice;
  }
  if (text.empty()) return {};
  // A SET gives its members back once each, in its own order.
  auto next = type.choices.begin();
  for (const std::string& member : split(text, ",")) {
    next = std::find(next, type.choices.end(), member);
    if (next == type.choices.end()) return kNoChoice;
    ++next;
  }
  return {};
}

Fault mysql_json_fault(std::string_view text) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (is_digit(text[at])) {
      const size_t end = std::min(text.find_first_not_of("0123456789.eE+-", at), text.size());
      uint64_t whole = 0;
      const auto read = std::from_chars(text.data() + at, text.data() + end, whole);
      const bool is_integer = read.ec == std::errc() && read.ptr == text.data() + end &&
                              (at == 0 || text[at - 1] != '-' || whole <= uint64_t{1} << 63);
      const auto digits = is_integer ? std::nullopt : plain_digits(text.substr(at, end - at));
      if (digits && !is_double(*digits, decimal_to_number(*digits))) {
        return "holds a number that would be rounded";
      }
      at = end - 1;
    }
  }
  return {};
}

Fault affinity_fault(std::string_view text) {
  const std::optional<int64_t> whole = parse_integer(text);
  if (whole && std::to_string(*whole) == text) return {};
  return Decimal::parse(trim(text)) ? "would be turned into a number" : Fault();
}

}  // namespace decant::copy
