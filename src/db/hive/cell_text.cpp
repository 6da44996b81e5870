#include "db/hive/cell_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/hex.h"
#include "files/charset.h"
#include "values/decimal.h"

namespace decant::db::hive {
namespace {

using Fault = std::string_view;

constexpr Fault kNoNumber = "is not a number";
constexpr Fault kOutOfRange = "is out of the range";

Fault print_integer_of(SqlKind kind, int64_t value, Bytes& out) {
  const bool fits = kind == SqlKind::TinyInt ? std::in_range<int8_t>(value)
                    : kind == SqlKind::SmallInt
                        ? std::in_range<int16_t>(value)
                        : kind != SqlKind::Int || std::in_range<int32_t>(value);
  print_integer(value, out);
  return fits ? Fault() : kOutOfRange;
}

Fault print_boolean(std::string_view text, Bytes& out) {
  const auto is_among = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto word) { return equals_ignoring_case(text, word); });
  };
  const bool is_true = is_among({"true", "1", "y"});
  if (!is_true && !is_among({"false", "0", "n"})) return "is neither true nor false";
  out.append(is_true ? "true" : "false");
  return {};
}

}  // namespace

CellText::CellText(ColumnType column, const Parameters::Parameter& field)
    : column_(std::move(column)),
      zone_(field.zone),
      date_only_(field.date_only),
      is_instant_(column_.native_type.starts_with("timestamp with local time zone")) {
  if (column_.kind == SqlKind::Other && !is_instant_) {
    throw Error("unsupported_type", "decant cannot fill the {} column {}", column_.native_type,
                column_.name)
        .help("load a string column, and convert it with SQL");
  }
}

Fault CellText::print(const Column& values, size_t row, Bytes& out) const {
  const auto plain = [&] {
    if (is_stored_as_text(values.type())) return values.text(row);
    plain_.clear();
    print_plain(values, row, plain_);
    return plain_.view();
  };
  switch (column_.kind) {
    case SqlKind::Text: {
      const std::string_view text = plain();
      out.append(text);
      return text_fault(text);
    }
    case SqlKind::Binary:
      print_hex(plain(), out);
      return {};
    case SqlKind::Boolean:
      return print_boolean(trim(plain()), out);
    case SqlKind::Decimal:
      return print_decimal(trim(plain()), out);
    case SqlKind::Float:
      return print_float(trim(plain()), out);
    case SqlKind::Date:
    case SqlKind::Timestamp:
    case SqlKind::Other:
      return print_time(values, row, out);
    default:
      if (values.type() == Type::Integer)
        return print_integer_of(column_.kind, values.integer(row), out);
      return print_whole(trim(plain()), out);
  }
}

std::string CellText::shown(const Column& values, size_t row) const {
  Bytes text;
  print_plain(values, row, text);
  return quoted_value(text.view());
}

void CellText::print_plain(const Column& values, size_t row, Bytes& out) const {
  if (is_stored_as_text(values.type())) return out.append(values.text(row));
  if (values.type() == Type::Integer) return print_integer(values.integer(row), out);
  if (values.type() == Type::Number) return print_number(values.number(row), out);
  if (values.type() != Type::Boolean)
    return (date_only_ ? print_date : print_date_time)(wall_time(instant_at(values, row), zone_),
                                                       out);
  if (column_.kind == SqlKind::Text) return out.append(values.boolean(row) ? "true" : "false");
  out.append(values.boolean(row) ? '1' : '0');
}

Fault CellText::print_whole(std::string_view text, Bytes& out) const {
  const std::optional<Decimal> number = Decimal::parse(text);
  if (!number) return kNoNumber;
  const std::optional<int64_t> whole = number->to_integer();
  if (!whole) return kOutOfRange;
  if (Decimal(*whole).compare(*number) != 0) return "is not a whole number";
  return print_integer_of(column_.kind, *whole, out);
}

Fault CellText::print_decimal(std::string_view text, Bytes& out) const {
  std::string rounded;
  if (!is_plain_decimal(text) || std::ssize(DecimalParts(text).fraction) > column_.scale) {
    const std::optional<Decimal> number = Decimal::parse(text);
    if (!number) return kNoNumber;
    // As an INSERT would.
    text = rounded = number->with_scale(column_.scale, Rounding::HalfUp).text();
  }
  out.append(text);
  const bool fits = std::ssize(DecimalParts(text).whole) <= column_.precision - column_.scale;
  return fits ? Fault() : kOutOfRange;
}

Fault CellText::print_float(std::string_view text, Bytes& out) const {
  double number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  if (problem == std::errc::result_out_of_range) return kOutOfRange;
  if (problem != std::errc() || end != text.end()) return kNoNumber;
  print_number(number, out);
  const bool overflows = std::isfinite(number) && std::isinf(static_cast<float>(number));
  return overflows && column_.native_type == "float" ? kOutOfRange : Fault();
}

Fault CellText::print_time(const Column& values, size_t row, Bytes& out) const {
  Timestamp instant;
  Timestamp wall;
  if (is_temporal(values.type())) {
    instant = instant_at(values, row);
    wall = wall_time(instant, zone_);
  } else {
    const std::string_view text = values.type() == Type::String ? trim(values.text(row)) : "";
    const std::optional<SqlTime> time = parse_sql_time(text);
    if (!time || text[2] == ':') return "is not a date in the form 2015-10-22 01:02:03";
    instant = wall = time->wall;
    instant.seconds = time->offset ? wall.seconds - *time->offset : zone_.from_local(wall.seconds);
    if (time->offset) wall = wall_time(instant, zone_);
  }
  if (!has_four_digit_year(wall)) return kOutOfRange;
  if (is_instant_) {
    print_date_time(instant, out);
    out.append(" UTC");
  } else if (column_.kind == SqlKind::Date || date_only_) {
    print_date(wall, out);
    if (column_.kind != SqlKind::Date) out.append(" 00:00:00");
  } else {
    print_date_time(wall, out);
  }
  return {};
}

Fault CellText::text_fault(std::string_view text) const {
  if (!files::is_utf8(text)) return "is not UTF-8 text";
  if (column_.precision == 0 || std::ssize(text) <= column_.precision) return {};
  if (column_.native_type.starts_with("char"))
    text = text.substr(0, text.find_last_not_of(' ') + 1);
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  return std::ranges::count_if(text, starts_character) > column_.precision ? "is too long"
                                                                           : Fault();
}

}  // namespace decant::db::hive
