#include "copy/database/fitting.h"

#include <cmath>

#include "copy/database/exact_values.h"
#include "copy/database/row_label.h"
#include "db/sql_text.h"

namespace decant::copy {
namespace {

using db::Product;

Type type_sent(Type given, const SqlType& from, const SqlType& to) {
  switch (to.family) {
    case Family::Boolean:
      return Type::Boolean;
    case Family::Integer:
      return Type::Integer;
    case Family::Decimal:
      return Type::BigNumber;
    case Family::Float:
    case Family::Double:
      return Type::Number;
    case Family::Binary:
      return Type::Binary;
    case Family::Bits:
      return to.product == Product::MySql ? Type::Binary : Type::String;
    case Family::Date:
      return Type::Date;
    case Family::Timestamp:
    case Family::Instant:
      return Type::Timestamp;
    case Family::Other:
      // Such a SQLite column takes a value of any kind.
      return to.product == Product::Sqlite && from.family != Family::Bits ? given : Type::String;
    default:
      return Type::String;
  }
}

template <typename Test>
std::optional<Rejection> first_fault(const Column& column, const Test& test) {
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) continue;
    const Fault fault = test(row);
    if (!fault.empty()) return Rejection{.row = row, .message = std::string(fault)};
  }
  return std::nullopt;
}

/// The greatest float prints as a number above itself, which MySQL refuses.
Column as_exact_floats(const Column& column) {
  ColumnBuilder floats(Type::Number, column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      floats.append_null();
    } else {
      floats.append_number(static_cast<float>(column.number(row)));
    }
  }
  return floats.finish();
}

}  // namespace

Fitting::Fitting(Type given, SqlType from, SqlType to, bool trusted)
    : given_(given),
      from_(std::move(from)),
      to_(std::move(to)),
      trusted_(trusted),
      type_(type_sent(given, from_, to_)),
      agree_(trusted && given == type_ && from_.product == to_.product &&
             from_.native == to_.native) {}

bool Fitting::is_possible() const {
  if (given_ == type_ || given_ == Type::String) return true;
  if (given_ == Type::Binary) return from_.family == Family::Bits && type_ == Type::String;
  if (type_ == Type::String) return true;
  return type_ != Type::Binary && is_temporal(given_) == is_temporal(type_);
}

bool Fitting::needs_round_trip() const {
  if (agree_ || to_.product != Product::PostgreSql || to_.family != Family::Other) return false;
  const bool is_limited = to_.native.find('(') != std::string::npos ||
                          to_.native.starts_with("interval ") || to_.native == "\"char\"";
  return is_limited || to_.native.ends_with("]") || to_.native == "money";
}

Column Fitting::apply(const Column& column, std::optional<Rejection>& misfit) const {
  Column sent = given_ == type_ ? column : convert(column, misfit);
  if (!misfit && !agree_) misfit = check(sent);
  if (to_.family == Family::Float && to_.product == Product::MySql) return as_exact_floats(sent);
  return sent;
}

Column Fitting::convert(const Column& column, std::optional<Rejection>& misfit) const {
  ColumnBuilder out(type_, column.size());
  Bytes text;
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      out.append_null();
    } else if (const Fault fault = convert_value(column, row, text, out); !fault.empty()) {
      misfit = Rejection{.row = row, .message = std::string(fault)};
      break;
    }
  }
  return out.finish();
}

Fault Fitting::convert_value(const Column& column, size_t row, Bytes& text,
                             ColumnBuilder& out) const {
  if (given_ == Type::Binary) {
    append_bytes_as_bits(column.text(row), from_.size, out);
    return {};
  }
  if (given_ == Type::Boolean && type_ == Type::Integer) {
    out.append_integer(column.boolean(row) ? 1 : 0);
    return {};
  }
  if (given_ == Type::Date && type_ == Type::Timestamp) {
    out.append_timestamp(instant_at(column, row));
    return {};
  }
  text.clear();
  if (given_ == Type::Boolean && (is_numeric(type_) || to_.family == Family::Bits)) {
    text.append(column.boolean(row) ? '1' : '0');
  } else if (given_ == Type::Number && type_ == Type::Integer) {
    // The shortest digits of a large double are not the whole number that it is.
    const double value = column.number(row);
    text.append(value == std::trunc(value) ? message("{:.0f}", value) : message("{}", value));
  } else {
    print_value(column, row, text);
  }
  if (to_.family == Family::Bits && type_ == Type::Binary) {
    return append_bits_as_bytes(text.view(), out);
  }
  return append_parsed(text.view(), out);
}

std::optional<Rejection> Fitting::check(const Column& column) const {
  const bool is_alike = trusted_ && from_.family == to_.family;
  switch (to_.family) {
    case Family::Integer:
      if (is_alike && from_.least >= to_.least && from_.most <= to_.most) return std::nullopt;
      return first_fault(column,
                         [&](size_t row) { return integer_fault(column.integer(row), to_); });
    case Family::Decimal:
      if (is_alike && from_.product == Product::MySql && from_.size == to_.size &&
          from_.scale == to_.scale) {
        return std::nullopt;
      }
      return first_fault(column, [&](size_t row) { return decimal_fault(column.text(row), to_); });
    case Family::Float:
    case Family::Double:
      if (is_alike && to_.product == Product::PostgreSql) return std::nullopt;
      return first_fault(column, [&](size_t row) { return float_fault(column.number(row), to_); });
    case Family::Date:
    case Family::Timestamp:
    case Family::Instant:
      return first_fault(column,
                         [&](size_t row) { return time_fault(instant_at(column, row), to_); });
    case Family::Binary:
      return first_fault(column, [&](size_t row) { return bytes_fault(column.text(row), to_); });
    default:
      return type_ == Type::String ? check_text(column) : std::nullopt;
  }
}

std::optional<Rejection> Fitting::check_text(const Column& column) const {
  const auto each = [&](const auto& test) {
    return first_fault(column, [&](size_t row) { return test(column.text(row)); });
  };
  const auto has_zero = [](std::string_view text) { return text.find('\0') != text.npos; };
  if (to_.product == Product::PostgreSql && has_zero(column.all_text())) {
    return each([&](std::string_view text) {
      return has_zero(text) ? Fault("holds a zero byte, which has no place") : Fault();
    });
  }
  switch (to_.family) {
    case Family::Text:
      if (to_.size < 0 && to_.product != Product::Oracle) return std::nullopt;
      return each([&](std::string_view text) { return length_fault(text, to_, from_.padded); });
    case Family::Time:
      return each([&](std::string_view text) { return time_of_day_fault(text, to_); });
    case Family::Choice:
    case Family::Choices:
      return each([&](std::string_view text) { return choice_fault(text, to_); });
    case Family::Json:
      return to_.product == Product::MySql ? each(mysql_json_fault) : std::nullopt;
    case Family::Other:
      if (to_.product != Product::Sqlite || to_.native.empty()) return std::nullopt;
      return each(affinity_fault);
    default:
      return std::nullopt;
  }
}

}  // namespace decant::copy
