#include "copy/database/row_label.h"

#include "base/hex.h"
#include "base/text.h"
#include "db/sql_text.h"

namespace decant::copy {
namespace {

constexpr size_t kLongestBareValue = 60;

void print_time(const Column& column, size_t row, Bytes& out) {
  const Timestamp time = instant_at(column, row);
  if (!db::has_four_digit_year(time)) return db::print_with_offset(time, Zone(), out);
  const bool is_day =
      column.type() == Type::Date && time.nanos == 0 && time.seconds % kSecondsPerDay == 0;
  (is_day ? db::print_date : db::print_date_time)(time, out);
}

}  // namespace

void print_value(const Column& column, size_t row, Bytes& out) {
  switch (column.type()) {
    case Type::Integer:
      return db::print_integer(column.integer(row), out);
    case Type::Number:
      return db::print_number(column.number(row), out);
    case Type::Boolean:
      return out.append(column.boolean(row) ? "true" : "false");
    case Type::Date:
    case Type::Timestamp:
      return print_time(column, row, out);
    case Type::Binary:
      return print_hex(column.text(row), out);
    case Type::String:
    case Type::BigNumber:
      return out.append(column.text(row));
  }
}

std::string value_label(const Column& column, size_t row) {
  if (column.is_null(row)) return "NULL";
  Bytes text;
  print_value(column, row, text);
  const bool is_bare = column.type() != Type::String && text.size() <= kLongestBareValue;
  return is_bare ? std::string(text.view()) : quoted_value(text.view());
}

std::string key_label(const std::vector<std::string>& names, const std::vector<Column>& columns,
                      size_t row) {
  std::vector<std::string> parts;
  parts.reserve(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    parts.push_back(names[i] + " = " + value_label(columns[i], row));
  }
  return join(parts, ", ");
}

std::string row_label(int64_t number, const std::string& key) {
  return "row " + with_commas(number + 1) + (key.empty() ? "" : " (" + key + ")");
}

}  // namespace decant::copy
