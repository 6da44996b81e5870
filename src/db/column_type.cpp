#include "db/column_type.h"

#include "base/number_text.h"
#include "values/conversion.h"
#include "values/decimal.h"
#include "values/digits.h"

namespace decant::db {
namespace {

struct Shape {
  Type type = Type::String;
  int length = -1;
  int precision = -1;
};

constexpr int kDigitsOfDouble = 15;
constexpr int kDigitsOfInteger = 18;

int kettle_size(int size) { return size >= 126 ? -1 : size; }

Shape kettle_float(const ColumnType& column, Product product) {
  Shape shape{Type::Number, kettle_size(column.precision), kettle_size(column.scale)};
  if (shape.precision == 0) shape.precision = -1;
  if (shape.length == 0 || (product == Product::MySql && shape.precision >= shape.length))
    return {Type::Number};
  if (std::max(shape.length, shape.precision) > kDigitsOfDouble) shape.type = Type::BigNumber;
  return shape;
}

Shape kettle_decimal(const ColumnType& column, const Address& address) {
  Shape shape{Type::Number, kettle_size(column.precision), kettle_size(column.scale)};
  // Kettle reads more than 125 declared digits into a double, and so loses them.
  if (shape.length <= 0) return {Type::BigNumber};
  if (shape.precision == 0) {
    const bool oracle_integer = address.product == Product::Oracle && shape.length == 38 &&
                                !address.kettle.number_38_is_big;
    shape.type =
        shape.length <= kDigitsOfInteger || oracle_integer ? Type::Integer : Type::BigNumber;
  } else if (std::max(shape.length, shape.precision) > kDigitsOfDouble) {
    shape.type = Type::BigNumber;
  }
  return shape;
}

Shape kettle_shape(const ColumnType& column, const Address& address) {
  switch (column.kind) {
    case SqlKind::Text:
      return {Type::String, column.precision > 0 ? column.precision : kUnlimitedLength};
    case SqlKind::TinyInt:
      return {Type::Integer, 2, 0};
    case SqlKind::SmallInt:
      return {Type::Integer, 4, 0};
    case SqlKind::Int:
      return {Type::Integer, 9, 0};
    case SqlKind::BigInt:
      return {Type::Integer, 15, 0};
    case SqlKind::UnsignedBigInt:
      return {Type::BigNumber, 16, 0};
    case SqlKind::Decimal:
      return kettle_decimal(column, address);
    case SqlKind::Float:
      return kettle_float(column, address.product);
    case SqlKind::Boolean:
      return {Type::Boolean};
    case SqlKind::Binary:
      return {Type::Binary};
    case SqlKind::Date:
    case SqlKind::Time:
      return {Type::Date};
    case SqlKind::Timestamp:
      return {address.kettle.timestamps ? Type::Timestamp : Type::Date, column.scale};
    case SqlKind::Other:
      break;
  }
  return {};
}

Shape exact_shape(const ColumnType& column) {
  const int length = column.precision > 0 ? column.precision : -1;
  switch (column.kind) {
    case SqlKind::Text:
      return {Type::String, length};
    case SqlKind::TinyInt:
    case SqlKind::SmallInt:
    case SqlKind::Int:
    case SqlKind::BigInt:
      return {Type::Integer};
    case SqlKind::UnsignedBigInt:
      return {Type::BigNumber, 20, 0};
    case SqlKind::Decimal:
      return {Type::BigNumber, length, length > 0 ? column.scale : -1};
    case SqlKind::Float:
      return {Type::Number};
    case SqlKind::Boolean:
      return {Type::Boolean};
    case SqlKind::Binary:
      return {Type::Binary};
    case SqlKind::Date:
      return {Type::Date};
    case SqlKind::Timestamp:
      return {Type::Timestamp, column.scale};
    case SqlKind::Time:
    case SqlKind::Other:
      break;
  }
  return {};
}

}  // namespace

ColumnType with_declared_sizes(std::string_view declaration) {
  const size_t open = declaration.find('(');
  if (open == std::string_view::npos) return {};
  const std::vector<std::string> sizes =
      split(declaration.substr(open + 1, declaration.find(')') - open - 1), ",");
  const auto size = [&](size_t index) {
    return index < sizes.size() ? static_cast<int>(parse_integer(sizes[index]).value_or(0)) : 0;
  };
  return {.precision = size(0), .scale = size(1)};
}

Field field_of(const ColumnType& column, const Address& address, const Conventions& conventions) {
  const Shape shape = conventions.kettle ? kettle_shape(column, address) : exact_shape(column);
  Field field = make_field(column.name, shape.type, conventions);
  field.format.length = shape.length;
  field.format.precision = shape.precision;
  field.native_type = column.native_type;
  return field;
}

SchemaPtr schema_of(const std::vector<ColumnType>& columns, const Address& address,
                    const Conventions& conventions) {
  Schema schema;
  for (const ColumnType& column : columns) {
    Field field = field_of(column, address, conventions);
    // Kettle counts these from 2.
    const size_t number = schema.size() + (conventions.kettle ? 2 : 1);
    if (trim(field.name).empty()) field.name = message("Field{}", number);
    schema.add(std::move(field));
  }
  return share(std::move(schema));
}

CellReader::CellReader(const Field& field, SqlKind kind, Zone zone, const Conventions& conventions)
    : field_(field.name),
      zone_(std::move(zone)),
      keeps_wall_time_(!conventions.kettle && kind == SqlKind::Timestamp && zone_.name() != "UTC") {
}

Error CellReader::bad_value(std::string_view text, std::string_view what) const {
  return Error("bad_value", "{} {}", quoted_value(text), what).field(field_);
}

void CellReader::append_wall_time(Timestamp wall, ColumnBuilder& column) const {
  const Timestamp instant{zone_.from_local(wall.seconds), wall.nanos};
  if (keeps_wall_time_ && zone_.to_local(instant.seconds) != wall.seconds) {
    Bytes text;
    print_date_time(wall, text);
    throw bad_value(text.view(), "is a time that the clocks skip in " + zone_.name())
        .help("run in the zone that the times were written in, such as UTC");
  }
  append_instant(instant, column);
}

void CellReader::append_text(std::string_view text, ColumnBuilder& column) const {
  switch (column.type()) {
    case Type::String:
    case Type::Binary:
      return column.append_text(text);
    case Type::Integer:
      if (const auto value = read_whole<int64_t>(text)) return column.append_integer(*value);
      throw bad_value(text, "is not a whole number of 64 bits");
    case Type::Number:
      if (const auto value = read_whole<double>(text)) return column.append_number(*value);
      throw bad_value(text, "is not a number");
    case Type::BigNumber:
      if (is_plain_decimal(text) || is_nan_or_infinity(text)) {
        return column.append_text(text);
      }
      if (const auto value = Decimal::parse(text)) return column.append_text(value->text());
      throw bad_value(text, "is not a number");
    case Type::Boolean:
      return column.append_boolean(text != "f" && text != "0");
    case Type::Date:
    case Type::Timestamp:
      break;
  }
  const std::optional<SqlTime> time = parse_sql_time(text);
  if (!time) throw bad_value(text, "is not a date or a time of day");
  if (!time->offset) return append_wall_time(time->wall, column);
  append_instant({time->wall.seconds - *time->offset, time->wall.nanos}, column);
}

}  // namespace decant::db
