#include "db/mysql/connection.h"
#include "db/settings.h"

namespace decant::db::mysql {
namespace {

constexpr unsigned kBinaryCharset = 63;
constexpr unsigned kUndeclaredScale = 31;
/// Lengths come in bytes of utf8mb4.
constexpr unsigned long kBytesPerCharacter = 4;

std::string sized_name(std::string_view stem, unsigned long length) {
  const char* size = length <= 0xFF       ? "tiny"
                     : length <= 0xFFFF   ? ""
                     : length <= 0xFFFFFF ? "medium"
                                          : "long";
  return message("{}{}", size, stem);
}

std::string text_type(const MYSQL_FIELD& field) {
  if ((field.flags & ENUM_FLAG) != 0) return "enum";
  if ((field.flags & SET_FLAG) != 0) return "set";
  const bool binary = field.charsetnr == kBinaryCharset;
  const unsigned long length = binary ? field.length : field.length / kBytesPerCharacter;
  if (field.type == MYSQL_TYPE_STRING) return message("{}({})", binary ? "binary" : "char", length);
  if (field.type == MYSQL_TYPE_VAR_STRING || field.type == MYSQL_TYPE_VARCHAR) {
    return message("{}({})", binary ? "varbinary" : "varchar", length);
  }
  return sized_name(binary ? "blob" : "text", length);
}

std::string native_type_of(const MYSQL_FIELD& field) {
  const bool is_unsigned = (field.flags & UNSIGNED_FLAG) != 0;
  const std::string sign = is_unsigned ? " unsigned" : "";
  const std::string digits =
      field.decimals >= kUndeclaredScale ? "" : message("({},{})", field.length, field.decimals);
  const std::string fraction =
      field.decimals > 0 && field.decimals <= 6 ? message("({})", field.decimals) : "";
  switch (field.type) {
    case MYSQL_TYPE_TINY:
      return (field.length == 1 ? "tinyint(1)" : "tinyint") + sign;
    case MYSQL_TYPE_SHORT:
      return "smallint" + sign;
    case MYSQL_TYPE_INT24:
      return "mediumint" + sign;
    case MYSQL_TYPE_LONG:
      return "int" + sign;
    case MYSQL_TYPE_LONGLONG:
      return "bigint" + sign;
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL: {
      // The length counts the point and the sign.
      const unsigned long precision =
          field.length - (field.decimals > 0 ? 1 : 0) - (is_unsigned ? 0 : 1);
      return message("decimal({},{}){}", precision, field.decimals, sign);
    }
    case MYSQL_TYPE_FLOAT:
      return "float" + digits;
    case MYSQL_TYPE_DOUBLE:
      return "double" + digits;
    case MYSQL_TYPE_BIT:
      return message("bit({})", field.length);
    case MYSQL_TYPE_YEAR:
      return "year";
    case MYSQL_TYPE_DATE:
    case MYSQL_TYPE_NEWDATE:
      return "date";
    case MYSQL_TYPE_TIME:
      return "time" + fraction;
    case MYSQL_TYPE_DATETIME:
      return "datetime" + fraction;
    case MYSQL_TYPE_TIMESTAMP:
      return "timestamp" + fraction;
    case MYSQL_TYPE_JSON:
      return "json";
    case MYSQL_TYPE_GEOMETRY:
      return "geometry";
    case MYSQL_TYPE_NULL:
      return "null";
    default:
      return text_type(field);
  }
}

SqlKind kind_of(const ColumnType& column, const Connection& connection) {
  const std::string_view base = base_type(column.native_type);
  const bool kettle = connection.conventions().kettle;
  const auto kettle_unless_off = [&](const char* name) {
    return kettle && option(connection.address(), name) != "no";
  };
  if (base == "tinyint") {
    return column.precision == 1 && kettle_unless_off("tinyint1isbit") ? SqlKind::Boolean
                                                                       : SqlKind::TinyInt;
  }
  if (base == "smallint") return SqlKind::SmallInt;
  if (base == "mediumint" || base == "int") return SqlKind::Int;
  if (base == "bigint") {
    return column.native_type.find("unsigned") != std::string::npos ? SqlKind::UnsignedBigInt
                                                                    : SqlKind::BigInt;
  }
  if (base == "decimal") return SqlKind::Decimal;
  if (base == "float" || base == "double") return SqlKind::Float;
  if (base == "bit") return column.precision == 1 ? SqlKind::Boolean : SqlKind::Binary;
  if (base == "year")
    return kettle_unless_off("yearisdatetype") ? SqlKind::Date : SqlKind::SmallInt;
  if (base == "date") return SqlKind::Date;
  if (base == "time") return SqlKind::Time;
  if (base == "datetime" || base == "timestamp") return SqlKind::Timestamp;
  if (base.ends_with("char") || base.ends_with("text") || base == "enum" || base == "set" ||
      base == "json") {
    return SqlKind::Text;
  }
  for (const char* ending :
       {"binary", "blob", "geometry", "point", "linestring", "polygon", "collection", "vector"}) {
    if (base.ends_with(ending)) return SqlKind::Binary;
  }
  return SqlKind::Other;
}

}  // namespace

std::string_view base_type(std::string_view native_type) {
  return native_type.substr(0, native_type.find_first_of("( "));
}

ColumnType column_type(std::string name, std::string native_type, const Connection& connection) {
  ColumnType column = with_declared_sizes(native_type);
  column.name = std::move(name);
  column.native_type = std::move(native_type);
  column.kind = kind_of(column, connection);
  if (column.kind == SqlKind::Timestamp) column.scale = column.precision;
  if (column.native_type == "tinytext") column.precision = 0xFF;
  if (column.native_type == "text") column.precision = 0xFFFF;
  if (column.native_type == "mediumtext") column.precision = 0xFFFFFF;
  return column;
}

std::vector<ColumnType> column_types(MYSQL_RES* result, const Connection& connection) {
  std::vector<ColumnType> columns;
  for (unsigned i = 0; result != nullptr && i < mysql_num_fields(result); ++i) {
    const MYSQL_FIELD& field = *mysql_fetch_field_direct(result, i);
    columns.push_back(column_type(field.name, native_type_of(field), connection));
  }
  return columns;
}

}  // namespace decant::db::mysql
