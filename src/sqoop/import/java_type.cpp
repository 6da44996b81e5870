#include "sqoop/import/java_type.h"

#include <algorithm>

namespace decant::sqoop {
namespace {

using copy::Family;

struct JavaClass {
  JavaType type;
  std::string_view name;
  Type held_as;
  int jdbc_number;
};

constexpr JavaClass kClasses[] = {
    {JavaType::String, "String", Type::String, 12},
    {JavaType::Long, "Long", Type::Integer, -5},
    {JavaType::Integer, "Integer", Type::Integer, 4},
    {JavaType::Double, "Double", Type::Number, 8},
    {JavaType::Float, "Float", Type::Number, 7},
    {JavaType::BigDecimal, "BigDecimal", Type::BigNumber, 3},
    {JavaType::Boolean, "Boolean", Type::Boolean, -7},
    {JavaType::Date, "Date", Type::Date, 91},
    {JavaType::Time, "Time", Type::String, 92},
    {JavaType::Timestamp, "Timestamp", Type::Timestamp, 93},
    {JavaType::Bytes, "BytesWritable", Type::Binary, -3},
};

constexpr int kJdbcChar = 1;
constexpr int kJdbcNumeric = 2;
constexpr int kJdbcSmallInt = 5;
constexpr int kJdbcTinyInt = -6;
constexpr int kJdbcBinary = -2;

}  // namespace

JavaType java_type_of(const copy::SqlType& type, Type held_as) {
  if (held_as == Type::Integer && type.most <= INT32_MAX) return JavaType::Integer;
  if (held_as == Type::Number && type.family == Family::Float) return JavaType::Float;
  if (held_as == Type::String && type.family == Family::Time) return JavaType::Time;
  return std::ranges::find(kClasses, held_as, &JavaClass::held_as)->type;
}

std::optional<JavaType> java_type_named(std::string_view name) {
  for (const JavaClass& each : kClasses) {
    if (equals_ignoring_case(name.substr(name.rfind('.') + 1), each.name)) return each.type;
  }
  return std::nullopt;
}

Type column_type_of(JavaType type) {
  return std::ranges::find(kClasses, type, &JavaClass::type)->held_as;
}

int jdbc_number_of(JavaType java, const copy::SqlType& type) {
  const bool is_postgres = type.product == db::Product::PostgreSql;
  if (java == JavaType::String && type.padded) return kJdbcChar;
  if (java == JavaType::Integer && type.most <= UINT8_MAX) return kJdbcTinyInt;
  if (java == JavaType::Integer && type.most <= UINT16_MAX) return kJdbcSmallInt;
  if (java == JavaType::BigDecimal && is_postgres) return kJdbcNumeric;
  if (java == JavaType::Bytes && (is_postgres || type.padded)) return kJdbcBinary;
  return std::ranges::find(kClasses, java, &JavaClass::type)->jdbc_number;
}

}  // namespace decant::sqoop
