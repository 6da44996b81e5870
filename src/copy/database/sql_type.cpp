#include "copy/database/sql_type.h"

#include <algorithm>

#include "db/column_type.h"
#include "db/sql_tokens.h"

namespace decant::copy {
namespace {

using db::Product;

constexpr int kMicroseconds = 6;
constexpr int kNanoseconds = 9;

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_one_of(std::string_view word, std::string_view words) {
  return has(message(" {} ", words), message(" {} ", word));
}

/// The sizes in the brackets of a native type, if it has any.
std::optional<db::ColumnType> sizes_of(const SqlType& type) {
  if (!has(type.native, "(")) return std::nullopt;
  return db::with_declared_sizes(type.native);
}

void set_integer(SqlType& type, int bits, bool is_unsigned = false) {
  type.family = Family::Integer;
  if (bits == 64) return;
  type.least = is_unsigned ? 0 : -(int64_t{1} << (bits - 1));
  type.most = type.least + ((int64_t{1} << bits) - 1);
}

void set_number(SqlType& type, Family family) {
  type.family = family;
  if (const auto sizes = sizes_of(type)) {
    type.size = sizes->precision;
    type.scale = sizes->scale;
  }
}

void set_sized(SqlType& type, Family family, bool padded = false) {
  type.family = family;
  type.padded = padded;
  if (const auto sizes = sizes_of(type); sizes && sizes->precision > 0)
    type.size = sizes->precision;
}

void set_time(SqlType& type, Family family, int usual_scale) {
  type.family = family;
  const auto sizes = sizes_of(type);
  type.scale = sizes ? sizes->precision : usual_scale;
}

void read_field(SqlType& type, const Field& field) {
  const Format& format = field.format;
  switch (field.type) {
    case Type::Boolean:
      type.family = Family::Boolean;
      return;
    case Type::Integer:
      return set_integer(type, 64);
    case Type::Number:
      type.family = Family::Double;
      return;
    case Type::BigNumber:
      type.family = Family::Decimal;
      if (format.length <= 0) return;
      type.size = format.length;
      type.scale = format.precision;
      return;
    case Type::Date:
      type.family = Family::Date;
      return;
    case Type::Timestamp:
      type.family = Family::Timestamp;
      type.scale = format.length >= 0 ? format.length : kNanoseconds;
      return;
    case Type::Binary:
      type.family = Family::Binary;
      return;
    case Type::String:
      if (format.length > 0 || type.native.empty()) type.family = Family::Text;
      if (format.length > 0) type.size = format.length;
      return;
  }
}

bool read_postgres(SqlType& type) {
  const std::string base = type.base();
  const bool zoned = has(type.native, "with time zone") || base.ends_with("tz");
  if (type.native.ends_with("]") || base == "money") return true;
  if (is_one_of(base, "boolean bool")) {
    type.family = Family::Boolean;
  } else if (is_one_of(base, "smallint int2")) {
    set_integer(type, 16);
  } else if (is_one_of(base, "integer int4")) {
    set_integer(type, 32);
  } else if (is_one_of(base, "numeric decimal")) {
    set_number(type, Family::Decimal);
  } else if (is_one_of(base, "real float4")) {
    type.family = Family::Float;
  } else if (is_one_of(base, "character char bpchar varchar text")) {
    set_sized(type, Family::Text, !has(type.native, "var") && has(type.native, "("));
  } else if (base == "name") {
    type.family = Family::Text;
    type.size = 63;
    type.sized_in_bytes = true;
  } else if (base == "bit") {
    set_sized(type, Family::Bits, !has(type.native, "varying"));
  } else if (base == "time" && !zoned) {
    set_time(type, Family::Time, kMicroseconds);
  } else if (is_one_of(base, "timestamp timestamptz")) {
    set_time(type, zoned ? Family::Instant : Family::Timestamp, kMicroseconds);
  } else if (base == "uuid") {
    type.family = Family::Uuid;
  } else if (is_one_of(base, "json jsonb")) {
    type.family = Family::Json;
  } else {
    return false;
  }
  return true;
}

void read_mysql_choices(SqlType& type) {
  for (const db::Token& token : db::tokens(type.native, Product::MySql)) {
    if (token.kind != db::Token::Kind::String) continue;
    type.choices.push_back(replace_all(token.unquoted(), "\\\\", "\\"));
  }
  // A query's result does not list them.
  if (type.choices.empty()) {
    type.family = Family::Text;
  } else {
    type.family = type.base() == "enum" ? Family::Choice : Family::Choices;
  }
}

void read_mysql_long_value(SqlType& type) {
  const std::string base = type.base();
  const int bits = base.starts_with("tiny")     ? 8
                   : base.starts_with("medium") ? 24
                   : base.starts_with("long")   ? 32
                                                : 16;
  type.family = base.ends_with("text") ? Family::Text : Family::Binary;
  type.size = (int64_t{1} << bits) - 1;
  type.sized_in_bytes = true;
}

bool read_mysql(SqlType& type) {
  constexpr std::string_view kCollate = " collate ";
  constexpr std::pair<std::string_view, int> kIntegers[] = {
      {"tinyint", 8}, {"smallint", 16}, {"mediumint", 24}, {"int", 32}};
  const size_t collate = type.native.rfind(kCollate);
  if (collate != std::string::npos) type.collation = type.native.substr(collate + kCollate.size());
  const std::string base = type.base();
  const auto integer = std::ranges::find(kIntegers, base, &std::pair<std::string_view, int>::first);
  if (integer != std::end(kIntegers)) {
    set_integer(type, integer->second, has(type.native, "unsigned"));
  } else if (base == "year") {
    type.family = Family::Integer;
    type.least = 0;
    type.most = 2155;
  } else if (is_one_of(base, "float double")) {
    set_number(type, base == "float" ? Family::Float : Family::Double);
  } else if (is_one_of(base, "char varchar")) {
    set_sized(type, Family::Text, base == "char");
  } else if (is_one_of(base, "binary varbinary")) {
    set_sized(type, Family::Binary, base == "binary");
  } else if (base.ends_with("text") || base.ends_with("blob")) {
    read_mysql_long_value(type);
  } else if (base == "bit" && type.native != "bit(1)") {
    set_sized(type, Family::Bits, true);
  } else if (is_one_of(base, "time datetime timestamp")) {
    const Family with_day = base == "datetime" ? Family::Timestamp : Family::Instant;
    set_time(type, base == "time" ? Family::Time : with_day, 0);
  } else if (base == "json") {
    type.family = Family::Json;
  } else if (is_one_of(base, "enum set")) {
    read_mysql_choices(type);
  } else {
    return false;
  }
  return true;
}

void read_sqlite(SqlType& type, Field field) {
  field.format = {};
  read_field(type, field);
  if (field.type == Type::String) {
    const bool keeps_text =
        has(type.native, "char") || has(type.native, "clob") || has(type.native, "text");
    type.family = keeps_text ? Family::Text : Family::Other;
  }
  if (type.family == Family::Timestamp && type.native.ends_with("tz"))
    type.family = Family::Instant;
}

void read_hive(SqlType& type, const Field& field) {
  read_field(type, field);
  const std::string base = type.base();
  if (base == "tinyint") set_integer(type, 8);
  if (base == "smallint") set_integer(type, 16);
  if (base == "int") set_integer(type, 32);
  if (base == "float") type.family = Family::Float;
  if (base == "string") type.family = Family::Text;
  type.padded = base == "char";
}

void read_other(SqlType& type, const Field& field) {
  read_field(type, field);
  const std::string base = type.base();
  type.padded = is_one_of(base, "char nchar");
  if (base == "real") type.family = Family::Float;
  if (base == "datetimeoffset") type.family = Family::Instant;
  // SQL Server's datetime counts in 300ths of a second.
  if (type.product == Product::SqlServer && base == "datetime") type.scale = 2;
}

}  // namespace

std::string SqlType::base() const { return native.substr(0, native.find_first_of("( ")); }

SqlType sql_type(Product product, const std::string& native, const Field& field) {
  SqlType type{.product = product, .native = native};
  if (product == Product::PostgreSql || product == Product::Redshift) {
    if (const size_t over = native.rfind(kDomainOver); over != std::string::npos) {
      type.domain = native.substr(0, over);
      type.native = native.substr(over + kDomainOver.size());
    }
    // An ODBC driver calls any type that it does not know a varchar(255).
    const bool is_own_text = field.type == Type::String && !native.empty();
    if (!read_postgres(type) && !is_own_text) read_field(type, field);
  } else if (product == Product::MySql) {
    if (!read_mysql(type)) read_field(type, field);
  } else if (product == Product::Sqlite) {
    read_sqlite(type, field);
  } else if (product == Product::Hive) {
    read_hive(type, field);
  } else {
    read_other(type, field);
  }
  return type;
}

}  // namespace decant::copy
