#include "values/conversion.h"

#include <cmath>

#include "values/decimal.h"
#include "values/field_patterns.h"
#include "values/unicode.h"

namespace decant {
namespace {

constexpr int64_t kNanosPerSecond = 1'000'000'000;

bool converts(Type from, Type to) {
  if (from == to || from == Type::String || to == Type::String) return true;
  if (from == Type::Binary || to == Type::Binary) return false;
  return !(from == Type::Boolean && is_temporal(to)) && !(is_temporal(from) && to == Type::Boolean);
}

/// Of any type but text. A Number or a BigNumber loses its fraction, and a time gives milliseconds.
std::optional<int64_t> integer_at(const Column& column, size_t row) {
  switch (column.type()) {
    case Type::Number:
      return truncated(column.number(row));
    case Type::BigNumber: {
      const std::string_view text = column.text(row);
      if (const auto quick = read_short_integer(text.substr(0, text.find('.')))) return quick;
      return is_finite_decimal(text) ? Decimal(text).to_integer() : std::nullopt;
    }
    case Type::Timestamp:
      return column.timestamp(row).millis();
    case Type::Boolean:
      return column.boolean(row) ? 1 : 0;
    default:
      return column.integer(row);
  }
}

double number_at(const Column& column, size_t row) {
  if (column.type() == Type::BigNumber) return decimal_to_number(column.text(row));
  return static_cast<double>(*integer_at(column, row));
}

}  // namespace

struct Converter::Plan {
  Plan(const Field& source, Type target, const Conventions& conventions);

  /// Appends a value that is not NULL, or nothing if it does not convert.
  bool append(const Column& column, size_t row, ColumnBuilder& out) const;
  bool append_integer(const Column& column, size_t row, ColumnBuilder& out) const;
  bool append_time(const Column& column, size_t row, ColumnBuilder& out) const;
  std::string decimal_at(const Column& column, size_t row) const;
  bool boolean_at(const Column& column, size_t row) const;
  std::string problem(const Column& column, size_t row) const;
  /// Without a place for rejections, it throws.
  Column convert(const Column& column, Rejections* rejections) const;

  Field from;
  Type to;
  bool kettle;
  bool empty_is_null;
  std::string charset;
  std::optional<TextParser> parser;
  std::optional<TextPrinter> printer;
};

Converter::Plan::Plan(const Field& source, Type target, const Conventions& conventions)
    : from(source),
      to(target),
      kettle(conventions.kettle),
      empty_is_null(conventions.empty_is_null),
      charset(charset_of(source.format, conventions)) {
  if (!converts(from.type, to)) {
    throw Error("bad_conversion", "{} cannot be converted to {}", type_name(from.type),
                type_name(to))
        .field(from.name)
        .help("convert it to a String first");
  }
  if (from.type == Type::Binary || to == Type::Binary) return;
  if (to == Type::String) {
    printer.emplace(from, conventions);
  } else if (from.type == Type::String) {
    parser.emplace(Field{from.name, to, from.format}, conventions);
  }
}

bool Converter::Plan::append_integer(const Column& column, size_t row, ColumnBuilder& out) const {
  std::optional<int64_t> value = integer_at(column, row);
  if (from.type == Type::Number) {
    // Kettle turns NaN into 0 and an infinity into the largest Integer.
    const double number = column.number(row);
    if (value || (kettle && !std::isfinite(number))) value = java_round(number);
  }
  if (value) out.append_integer(*value);
  return value.has_value();
}

bool Converter::Plan::append_time(const Column& column, size_t row, ColumnBuilder& out) const {
  const auto count = integer_at(column, row);
  if (!count) return false;
  if (to == Type::Date) {
    out.append_integer(*count);
  } else if (from.type == Type::Date || !kettle) {
    out.append_timestamp(Timestamp::from_millis(*count));
  } else {
    // Kettle reads a number as nanoseconds here, though it gives milliseconds the other way.
    const int64_t nanos = (*count % kNanosPerSecond + kNanosPerSecond) % kNanosPerSecond;
    out.append_timestamp({floor_divide(*count, kNanosPerSecond), nanos});
  }
  return true;
}

std::string Converter::Plan::decimal_at(const Column& column, size_t row) const {
  if (from.type == Type::Number) {
    std::string text = java_text(column.number(row));
    return is_plain_decimal(text) || !is_finite_decimal(text) ? text : Decimal(text).text();
  }
  if (from.type == Type::Timestamp && kettle) {
    // Kettle multiplies the milliseconds, not the seconds.
    const Timestamp instant = column.timestamp(row);
    return (Decimal(instant.millis()) * Decimal(kNanosPerSecond) + Decimal(instant.nanos)).text();
  }
  return std::to_string(*integer_at(column, row));
}

bool Converter::Plan::boolean_at(const Column& column, size_t row) const {
  if (from.type == Type::BigNumber) return DecimalParts(column.text(row)).sign != 0;
  if (from.type != Type::Number) return column.integer(row) != 0;
  // Kettle drops the fraction first, so 0.5 is false.
  return kettle ? std::fabs(column.number(row)) >= 1 : column.number(row) != 0;
}

bool Converter::Plan::append(const Column& column, size_t row, ColumnBuilder& out) const {
  if (parser) return parser->append(trimmed(column.text(row), from.format.trim), out);
  switch (to) {
    case Type::Integer:
      return append_integer(column, row, out);
    case Type::Date:
    case Type::Timestamp:
      return append_time(column, row, out);
    case Type::Number:
      out.append_number(number_at(column, row));
      break;
    case Type::BigNumber:
      out.append_text(decimal_at(column, row));
      break;
    case Type::Boolean:
      out.append_boolean(boolean_at(column, row));
      break;
    case Type::Binary:
      out.append_text(encode_text(column.text(row), charset));
      break;
    case Type::String:
      if (column.text(row).empty() && empty_is_null) {
        out.append_null();
      } else {
        out.append_text(decode_text(column.text(row), charset));
      }
      break;
  }
  return true;
}

std::string Converter::Plan::problem(const Column& column, size_t row) const {
  if (parser) return parser->problem(trimmed(column.text(row), from.format.trim));
  const std::string value =
      from.type == Type::Number ? java_text(column.number(row)) : std::string(column.text(row));
  return message("{} does not fit the type {}", quoted_value(value), type_name(to));
}

Column Converter::Plan::convert(const Column& column, Rejections* rejections) const {
  if (printer) return printer->print(column);
  if (from.type == to) return column;
  ColumnBuilder out(to, column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      out.append_null();
    } else if (!append(column, row, out)) {
      if (rejections == nullptr)
        throw Error("bad_value", "{}", problem(column, row)).field(from.name);
      rejections->push_back({row, problem(column, row), from.name});
      out.append_null();
    }
  }
  return out.finish();
}

Converter::Converter(const Field& from, Type to, const Conventions& conventions)
    : plan_(std::make_shared<const Plan>(from, to, conventions)) {}

const Field& Converter::from() const { return plan_->from; }

Column Converter::convert(const Column& column) const { return plan_->convert(column, nullptr); }

Column Converter::convert(const Column& column, Rejections& rejections) const {
  return plan_->convert(column, &rejections);
}

Value Converter::convert(const Value& value) const {
  if (value.is_null()) return Value(plan_->to);
  return convert(Column::repeat(value, 1)).value(0);
}

std::string_view trimmed(std::string_view text, Trim trim) {
  if (trim == Trim::None) return text;
  while (trim != Trim::Right && !text.empty()) {
    size_t length = 0;
    if (!is_java_space(next_character(text, length))) break;
    text.remove_prefix(length);
  }
  while (trim != Trim::Left && !text.empty()) {
    size_t start = text.size() - 1;
    while (start > 0 && (text[start] & 0xC0) == 0x80) --start;
    size_t end = start;
    if (!is_java_space(next_character(text, end)) || end != text.size()) break;
    text.remove_suffix(text.size() - start);
  }
  return text;
}

}  // namespace decant
