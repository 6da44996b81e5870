#include "steps/database/create_table_text.h"

namespace decant {
namespace {

using db::Product;

/// Kettle's length for text that it takes to have no limit.
constexpr int kLongText = 9'999'999;

std::string postgres_number(int length, int precision) {
  if (length <= 0) return "DOUBLE PRECISION";
  if (precision > 0 || length > 18)
    return message("NUMERIC({}, {})", length + precision, precision);
  if (length > 9) return "BIGINT";
  return length < 5 ? "SMALLINT" : "INTEGER";
}

std::string mysql_number(int length, int precision) {
  if (precision == 0 && length < 19) return length > 9 ? "BIGINT" : "INT";
  if (precision != 0 && length <= 15) return "DOUBLE";
  return precision > 0 ? message("DECIMAL({}, {})", length, precision)
                       : message("DECIMAL({})", length);
}

std::string mysql_text(int length) {
  if (length <= 0) return "TINYTEXT";
  if (length < 256) return length == 1 ? "CHAR(1)" : message("VARCHAR({})", length);
  if (length < 65'536) return "TEXT";
  return length < 16'777'216 && length != kLongText ? "MEDIUMTEXT" : "LONGTEXT";
}

std::string kettle_type(const Field& field, const db::Address& address) {
  const bool postgres =
      address.product == Product::PostgreSql || address.product == Product::Redshift;
  const bool mysql = address.product == Product::MySql;
  const int length = field.format.length;
  const int precision = field.format.precision;
  if (is_temporal(field.type)) return postgres ? "TIMESTAMP" : "DATETIME";
  if (field.type == Type::Boolean) {
    return address.kettle.booleans && (postgres || mysql) ? "BOOLEAN" : "CHAR(1)";
  }
  if (field.type == Type::Binary) {
    if (postgres) return "BYTEA";
    return mysql ? "LONGBLOB" : "BLOB";
  }
  if (is_numeric(field.type)) {
    if (postgres) return postgres_number(length, precision);
    if (mysql) return mysql_number(length, precision);
    return precision != 0 || length < 0 || length > 18 ? "NUMERIC" : "INTEGER";
  }
  if (mysql) return mysql_text(length);
  return postgres && length > 0 && length < kLongText ? message("VARCHAR({})", length) : "TEXT";
}

/// Kettle goes by a field's length. Without one, these hold every value of the type.
Field roomy(Field field, Product product) {
  if (field.format.length > 0) return field;
  if (field.type == Type::String && product == Product::MySql) field.format.length = kLongText;
  if (field.type == Type::Integer) field.format = {.length = 18, .precision = 0};
  if (field.type == Type::BigNumber) field.format = {.length = 65, .precision = 30};
  return field;
}

}  // namespace

std::string create_table_text(const db::Address& address, const std::string& table,
                              const Schema& fields, const std::vector<std::string>& primary_key,
                              const Conventions& conventions) {
  const Product product = address.product;
  if (product == Product::Oracle || product == Product::SqlServer || product == Product::Other) {
    throw Error("unsupported_option",
                "decant does not support CREATE TABLE for this kind of database");
  }
  const db::Dialect dialect(address);
  const std::string& end = conventions.line_end;
  std::vector<std::string> lines;
  for (const Field& field : fields) {
    lines.push_back(
        message("{} {}{}", dialect.name(field.name),
                kettle_type(conventions.kettle ? field : roomy(field, product), address), end));
  }
  std::vector<std::string> keys;
  keys.reserve(primary_key.size());
  for (const std::string& key : primary_key) keys.push_back(dialect.name(key));
  if (!keys.empty()) lines.push_back(message("PRIMARY KEY ({}){}", join(keys, ", "), end));
  return message("CREATE TABLE {0}{1}({1}  {2}){1}", table, end, join(lines, ", "));
}

}  // namespace decant
