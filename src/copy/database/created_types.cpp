#include "copy/database/created_types.h"

#include <algorithm>
#include <cctype>

#include "db/rows/attempt.h"

namespace decant::copy {
namespace {

using db::Product;

constexpr int kMicroseconds = 6;
constexpr int64_t kBytesPerCharacter = 4;
constexpr int64_t kMySqlKeyBytes = 3072;
/// A row has 65,535 bytes. This leaves some for the columns that are not text.
constexpr int64_t kMySqlRowBytes = 48'000;
constexpr int64_t kBytesOfOtherColumn = 32;
/// InnoDB keeps this much of a row in its page. Only a column of more than 255 bytes can leave it.
constexpr int64_t kMySqlPageBytes = 8000;
constexpr int64_t kBytesToLeavePage = 256;
constexpr int64_t kBytesLeftInPage = 41;

bool is_limited(const SqlType& type, int64_t most) { return type.size > 0 && type.size <= most; }

bool fits_bits(const SqlType& type, int bits) {
  return type.least >= -(int64_t{1} << (bits - 1)) && type.most < (int64_t{1} << (bits - 1));
}

std::string integer_type(const SqlType& type) {
  return fits_bits(type, 16) ? "smallint" : fits_bits(type, 32) ? "integer" : "bigint";
}

/// With a scale from 0 to the precision, which is all that most databases take.
std::optional<std::string> decimal_type(const SqlType& type, int most_digits, int most_scale) {
  if (type.size <= 0) return std::nullopt;
  const int scale = std::max(type.scale.value_or(0), 0);
  const int64_t digits = std::max<int64_t>(type.size - type.scale.value_or(0), 0) + scale;
  if (digits > most_digits || scale > most_scale) return std::nullopt;
  return message("decimal({},{})", digits, scale);
}

int seconds_scale(const SqlType& type) {
  return std::min(type.scale.value_or(kMicroseconds), kMicroseconds);
}

std::string postgres_type(const SqlType& type) {
  const std::string fraction =
      seconds_scale(type) == kMicroseconds ? "" : message("({})", seconds_scale(type));
  switch (type.family) {
    case Family::Boolean:
      return "boolean";
    case Family::Integer:
      return integer_type(type);
    case Family::Decimal:
      return replace_all(decimal_type(type, 1000, 1000).value_or("numeric"), "decimal", "numeric");
    case Family::Float:
      return "real";
    case Family::Double:
      return "double precision";
    case Family::Text:
      // Not char, which would pad what MySQL gives without padding.
      return is_limited(type, 10'485'760) && !type.sized_in_bytes
                 ? message("varchar({})", type.size)
                 : "text";
    case Family::Binary:
      return "bytea";
    case Family::Bits:
      return type.padded && type.size > 0 ? message("bit({})", type.size) : "bit varying";
    case Family::Date:
      return "date";
    case Family::Time:
      return type.product == Product::MySql ? "interval" : "time" + fraction;
    case Family::Timestamp:
      return "timestamp" + fraction;
    case Family::Instant:
      return "timestamp" + fraction + " with time zone";
    case Family::Uuid:
      return "uuid";
    case Family::Json:
      return "json";
    default:
      return "text";
  }
}

std::string sqlite_type(const SqlType& type) {
  switch (type.family) {
    case Family::Boolean:
      return "boolean";
    case Family::Integer:
      return "integer";
    case Family::Decimal:
      // Any numeric column turns longer numbers into doubles.
      return decimal_type(type, 15, 15).value_or("text");
    case Family::Float:
    case Family::Double:
      return "real";
    case Family::Binary:
      return "blob";
    case Family::Date:
      return "date";
    case Family::Timestamp:
      return "timestamp";
    case Family::Instant:
      return "timestamptz";
    default:
      return "text";
  }
}

/// Empty for text and bytes, whose types depend on the rest of the table.
std::string mysql_fixed_type(const SqlType& type) {
  switch (type.family) {
    case Family::Boolean:
      return "tinyint(1)";
    case Family::Integer:
      return fits_bits(type, 32) && !fits_bits(type, 16) ? "int" : integer_type(type);
    case Family::Decimal:
      return type.size > 0 ? decimal_type(type, 65, 30).value_or("") : "decimal(65,30)";
    case Family::Float:
      return "float";
    case Family::Double:
      return "double";
    case Family::Bits:
      return type.padded && is_limited(type, 64) ? message("bit({})", type.size) : "";
    case Family::Date:
      return "date";
    case Family::Time:
      return message("time({})", seconds_scale(type));
    case Family::Timestamp:
    case Family::Instant:  // TIMESTAMP ends in 2038
      return message("datetime({})", seconds_scale(type));
    case Family::Uuid:
      return "char(36)";
    default:
      return {};
  }
}

std::string standard_type(const WantedColumn& column, Product product) {
  const SqlType& type = column.type;
  const auto spelt = [&](const std::string& sql_server, const std::string& oracle,
                         const std::string& standard) {
    if (product == Product::SqlServer) return sql_server;
    return product == Product::Oracle ? oracle : standard;
  };
  switch (type.family) {
    case Family::Boolean:
      return spelt("bit", "number(1)", "boolean");
    case Family::Integer:
      return product == Product::Oracle ? "number(19)" : integer_type(type);
    case Family::Decimal:
      return decimal_type(type, 38, 37)
          .value_or(spelt("decimal(38,18)", "number", "decimal(38,18)"));
    case Family::Float:
    case Family::Double:
      return spelt("float", "binary_double", "double precision");
    case Family::Binary:
      return spelt("varbinary(max)", "blob", product == Product::Redshift ? "varbyte" : "blob");
    case Family::Date:
      return "date";
    case Family::Timestamp:
    case Family::Instant:
      return spelt("datetime2(7)", "timestamp(9)", "timestamp");
    default:
      break;
  }
  // Some count bytes or UTF-16 units.
  const bool is_short = type.family == Family::Text && is_limited(type, 1000);
  if (!is_short && !column.is_key) {
    return spelt("nvarchar(max)", "nclob", product == Product::Redshift ? "varchar(max)" : "clob");
  }
  const int64_t size = is_short ? type.size : 225;
  return spelt(message("nvarchar({})", 2 * size), message("nvarchar2({})", 2 * size),
               message("varchar({})", kBytesPerCharacter * size));
}

/// Words, with numbers in brackets: what can stand in DDL, whoever wrote it.
bool is_plain_type(std::string_view native) {
  bool in_brackets = false;
  for (const unsigned char byte : native) {
    if (in_brackets ? byte == ')' : byte == '(') {
      in_brackets = !in_brackets;
    } else if (in_brackets ? std::isdigit(byte) == 0 && byte != ',' && byte != ' ' && byte != '-'
                           : std::isalnum(byte) == 0 && byte != '_' && byte != ' ') {
      return false;
    }
  }
  return !in_brackets;
}

/// A text or binary column on its way to a MySQL type.
struct Varying {
  size_t index;
  bool is_key;
  int64_t unit;
  /// Nothing where it must be a long value.
  std::optional<int64_t> bytes;
};

/// Shares out the bytes of a key. Short columns take what they need, and the rest get equal parts.
void fit_key(std::vector<Varying>& columns, int64_t room) {
  int64_t left = std::ranges::count(columns, true, &Varying::is_key);
  for (Varying& column : columns) {
    if (!column.is_key) continue;
    column.bytes = std::min(column.bytes.value_or(room), room / left--);
    room -= *column.bytes;
  }
}

/// Widens short columns where there are so many that a row would not fit its page.
void fit_page(std::vector<Varying>& columns, int64_t room) {
  const auto stays = [](const Varying& column) {
    return column.bytes && (column.is_key || *column.bytes < kBytesToLeavePage);
  };
  for (const Varying& column : columns)
    room -= stays(column) ? *column.bytes + 2 : kBytesLeftInPage;
  for (Varying& column : columns) {
    if (room >= 0 || column.is_key || !stays(column) || *column.bytes <= kBytesLeftInPage) continue;
    column.bytes = kBytesToLeavePage;
  }
}

}  // namespace

std::string hive_type(const SqlType& type) {
  if (type.product == Product::Hive && type.family != Family::Other) return type.native;
  switch (type.family) {
    case Family::Boolean:
      return "boolean";
    case Family::Integer:
      return replace_all(integer_type(type), "integer", "int");
    case Family::Decimal:
      return type.size > 0 ? decimal_type(type, 38, 38).value_or("string") : "decimal(38,18)";
    case Family::Float:
      return "float";
    case Family::Double:
      return "double";
    case Family::Binary:
      return "binary";
    case Family::Date:
      return "date";
    case Family::Timestamp:
    case Family::Instant:
      return "timestamp";
    default:
      return "string";
  }
}

bool CreatedTypes::keeps_native_type(db::Database& target, const SqlType& type) {
  if (type.product != product_of(target)) return false;
  if (type.product == Product::Sqlite) return is_plain_type(type.native);
  if (type.product == Product::MySql) {
    // A query's result has no collations, and may have sizes that no column can.
    if (type.family == Family::Text) return mysql_collations_.contains(type.collation);
    if (type.family == Family::Decimal) return decimal_type(type, 65, 30).has_value();
    if (type.family == Family::Binary && !type.sized_in_bytes) return type.size <= kMySqlKeyBytes;
    return type.family != Family::Other &&
           (type.collation.empty() || mysql_collations_.contains(type.collation));
  }
  return type.product == Product::PostgreSql && postgres_has(target, type.native);
}

bool CreatedTypes::postgres_has(db::Database& target, const std::string& type) {
  // A file may name any type, and a comment after one would pass for it.
  if (type.empty() || type.find("--") != std::string::npos) return false;
  if (!postgres_types_.contains(type)) {
    bool found = false;
    db::attempt(target, [&] {
      found = has_any(target, message("pg_catalog.pg_type WHERE oid = pg_catalog.to_regtype({}) "
                                      "AND typtype <> 'p'",
                                      text_literal(target, type)));
    });
    postgres_types_[type] = found;
  }
  return postgres_types_[type];
}

Names CreatedTypes::for_mysql(db::Database& target, const std::vector<WantedColumn>& columns) {
  if (mysql_collations_.empty()) {
    for (const Names& row : ask_rows(target, "SHOW COLLATION")) mysql_collations_.insert(row[0]);
  }
  // The first two tell trailing spaces apart too.
  std::string exact = "utf8mb4_bin";
  for (const char* name : {"utf8mb4_nopad_bin", "utf8mb4_0900_bin"}) {
    if (mysql_collations_.contains(name)) exact = name;
  }
  Names types;
  std::vector<Varying> varying;
  int64_t key_room = kMySqlKeyBytes;
  int64_t row_room = kMySqlRowBytes;
  for (const auto& [type, is_key] : columns) {
    const bool is_text = type.family == Family::Text;
    const bool keeps = keeps_native_type(target, type) && !(is_key && type.sized_in_bytes);
    types.push_back(keeps ? type.native : mysql_fixed_type(type));
    const int64_t unit = type.family == Family::Binary ? 1 : kBytesPerCharacter;
    std::optional<int64_t> bytes;
    if ((is_text || unit == 1) && type.size > 0 && !type.sized_in_bytes) bytes = type.size * unit;
    if (types.back().empty()) {
      varying.push_back({types.size() - 1, is_key, unit, bytes});
      continue;
    }
    const int64_t taken = bytes.value_or(type.family == Family::Uuid ? 144 : kBytesOfOtherColumn);
    row_room -= taken;
    if (is_key) key_room -= taken;
  }
  std::ranges::stable_sort(varying, {}, [](const Varying& column) {
    return column.bytes.value_or(std::numeric_limits<int64_t>::max());
  });
  fit_key(varying, key_room);
  fit_page(varying, kMySqlPageBytes - kBytesOfOtherColumn * std::ssize(types) +
                        kBytesOfOtherColumn * std::ssize(varying));
  for (const Varying& column : varying) {
    const bool is_short = column.is_key || (column.bytes && *column.bytes <= row_room);
    const std::string size = is_short ? message("({})", *column.bytes / column.unit) : "";
    if (is_short) row_room -= *column.bytes;
    if (column.unit == 1) {
      types[column.index] = is_short ? "varbinary" + size : "longblob";
    } else {
      types[column.index] = (is_short ? "varchar" + size : "longtext") +
                            (column.is_key ? " collate " + exact : " character set utf8mb4");
    }
  }
  return types;
}

Names CreatedTypes::of(db::Database& target, const std::vector<WantedColumn>& columns) {
  const std::scoped_lock lock(mutex_);
  const Product product = product_of(target);
  if (product == Product::MySql) return for_mysql(target, columns);
  Names types;
  for (const WantedColumn& column : columns) {
    if (product == Product::PostgreSql && postgres_has(target, column.type.domain)) {
      types.push_back(column.type.domain);
    } else if (keeps_native_type(target, column.type)) {
      types.push_back(column.type.native);
    } else if (product == Product::PostgreSql) {
      types.push_back(postgres_type(column.type));
    } else if (product == Product::Sqlite) {
      types.push_back(sqlite_type(column.type));
    } else if (product == Product::Hive) {
      types.push_back(hive_type(column.type));
    } else {
      types.push_back(standard_type(column, product));
    }
  }
  return types;
}

}  // namespace decant::copy
