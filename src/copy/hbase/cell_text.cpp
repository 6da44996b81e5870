#include "copy/hbase/cell_text.h"

#include "base/number_text.h"
#include "base/text.h"
#include "copy/database/row_label.h"
#include "db/sql_text.h"
#include "files/charset.h"
#include "values/decimal.h"

namespace decant::copy {
namespace {

std::optional<Timestamp> read_time(std::string_view text) {
  if (text.starts_with('@')) {
    const size_t plus = text.find('+');
    const auto seconds = parse_integer(text.substr(1, plus - 1));
    const auto nanos = parse_integer(text.substr(plus + 1));
    return seconds && nanos ? std::optional(Timestamp{*seconds, *nanos}) : std::nullopt;
  }
  const std::optional<db::SqlTime> time = db::parse_sql_time(text);
  if (!time) return std::nullopt;
  return Timestamp{time->wall.seconds - time->offset.value_or(0), time->wall.nanos};
}

std::string key_part(const Column& column, size_t row) {
  if (column.type() == Type::BigNumber && is_finite_decimal(column.text(row)))
    return Decimal(column.text(row)).stripped().text();
  Bytes text;
  print_cell(column, row, text);
  return std::string(text.view());
}

}  // namespace

void print_cell(const Column& column, size_t row, Bytes& out) {
  if (column.type() == Type::Binary) return out.append(column.text(row));
  if (is_temporal(column.type())) {
    const Timestamp time = instant_at(column, row);
    // The calendar's usual text cannot hold it.
    if (!db::has_four_digit_year(time)) {
      return out.append(message("@{}+{}", time.seconds, time.nanos));
    }
  }
  print_value(column, row, out);
}

bool read_cell(std::string_view text, ColumnBuilder& column) {
  switch (column.type()) {
    case Type::Integer: {
      const auto integer = read_whole<int64_t>(text);
      if (integer) column.append_integer(*integer);
      return integer.has_value();
    }
    case Type::Number: {
      const auto number = read_whole<double>(text);
      if (number) column.append_number(*number);
      return number.has_value();
    }
    case Type::Boolean:
      if (text != "true" && text != "false") return false;
      column.append_boolean(text == "true");
      return true;
    case Type::Date:
    case Type::Timestamp: {
      const auto time = read_time(text);
      if (time) append_instant(*time, column);
      return time.has_value();
    }
    case Type::BigNumber:
      if (!is_plain_decimal(text) && !is_nan_or_infinity(text)) return false;
      break;
    case Type::String:
      if (!files::is_utf8(text)) return false;
      break;
    case Type::Binary:
      break;
  }
  column.append_text(text);
  return true;
}

std::string row_key(std::span<const Column> keys, size_t row) {
  if (keys.size() == 1) {
    std::string key = key_part(keys[0], row);
    // HBase has no empty key, so those of nothing but zero bytes get one more.
    if (key.find_first_not_of('\0') == std::string::npos) key += '\0';
    return key;
  }
  std::string key;
  for (const Column& column : keys) {
    for (const char byte : key_part(column, row)) {
      if (byte == '_' || byte == '\\') key += '\\';
      key += byte;
    }
    key += '_';
  }
  key.pop_back();
  return key;
}

}  // namespace decant::copy
