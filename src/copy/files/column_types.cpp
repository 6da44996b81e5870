#include "copy/files/column_types.h"

#include <algorithm>
#include <unordered_map>

#include "copy/database/catalog.h"
#include "db/column_type.h"
#include "files/table/text_codec.h"
#include "values/decimal.h"

namespace decant::copy {
namespace {

using files::StoredType;
using Kind = StoredType::Kind;

static_assert(files::kEndOfTime == db::kInfinity && files::kStartOfTime == db::kMinusInfinity);

constexpr int kMicros = 6;
constexpr int kUnsignedDigits = 20;

std::string base_word(std::string_view native) {
  return to_lower(native.substr(0, native.find_first_of("( ")));
}

bool speaks_postgres(std::optional<db::Product> product) {
  return !product || product == db::Product::PostgreSql;
}

int integer_bits(const std::string& native, std::optional<db::Product> product) {
  // SQLite's integers have 64 bits, whatever they are called.
  if (!speaks_postgres(product) && product != db::Product::MySql) return 64;
  const std::string word = base_word(native);
  const int doubling = native.find("unsigned") == std::string::npos ? 1 : 2;
  if (word == "tinyint") return 16;
  if (word == "smallint") return 16 * doubling;
  if (word == "mediumint") return 32;
  return word == "int" || word == "integer" ? 32 * doubling : 64;
}

bool has_zone(const std::string& native, std::optional<db::Product> product) {
  const std::string word = base_word(native);
  return word == "timestamptz" || word == "datetimeoffset" || native.ends_with(" with time zone") ||
         (word == "timestamp" && product == db::Product::MySql);
}

StoredType declared_decimal(const std::string& native) {
  const db::ColumnType sizes = db::with_declared_sizes(native);
  return {Kind::Decimal, sizes.precision, sizes.scale};
}

std::string postgres_words(StoredType type) {
  switch (type.kind) {
    case Kind::Boolean:
      return "boolean";
    case Kind::Integer:
      return type.size == 16 ? "smallint" : type.size == 32 ? "integer" : "bigint";
    case Kind::Unsigned:
      return message("numeric({},0)", kUnsignedDigits);
    case Kind::Double:
      return "double precision";
    case Kind::Decimal:
      return type.size == 0 ? "numeric" : message("numeric({},{})", type.size, type.scale);
    case Kind::Date:
      return "date";
    case Kind::Timestamp:
      return "timestamp";
    case Kind::Instant:
      return "timestamptz";
    case Kind::Binary:
      return "bytea";
    case Kind::Text:
      break;
  }
  return "text";
}

std::optional<StoredType> type_named(const std::string& name) {
  static const std::unordered_map<std::string, StoredType> types = {
      {"text", {}},
      {"string", {}},
      {"boolean", {Kind::Boolean}},
      {"bool", {Kind::Boolean}},
      {"smallint", {Kind::Integer, 16}},
      {"integer", {Kind::Integer, 32}},
      {"int", {Kind::Integer, 32}},
      {"bigint", {Kind::Integer, 64}},
      {"double precision", {Kind::Double}},
      {"double", {Kind::Double}},
      {"float", {Kind::Double}},
      {"date", {Kind::Date}},
      {"timestamp", {Kind::Timestamp, 0, kMicros}},
      {"timestamptz", {Kind::Instant, 0, kMicros}},
      {"bytea", {Kind::Binary}},
      {"binary", {Kind::Binary}},
  };
  if (const auto found = types.find(name); found != types.end()) return found->second;
  if (base_word(name) != "numeric" && base_word(name) != "decimal") return std::nullopt;
  const StoredType type = declared_decimal(name);
  return type.scale >= 0 && type.scale <= type.size ? std::optional(type) : std::nullopt;
}

db::ColumnInfo chosen_column(const std::string& choice) {
  const size_t equals = std::min(choice.rfind('='), choice.size());
  const std::string name = choice.substr(0, equals);
  const std::string words = to_lower(trim(choice.substr(std::min(equals + 1, choice.size()))));
  if (const auto type = type_named(words)) return column_of({name, *type});
  db::ColumnInfo column = column_of({name});
  if (words == "uuid" || words == "json" || words == "jsonb" || words == "time") {
    column.field.native_type = words;
    return column;
  }
  const int length = db::with_declared_sizes(words).precision;
  if (base_word(words) == "varchar" && length > 0) {
    column.field.native_type = message("character varying({})", length);
    column.field.format.length = length;
    return column;
  }
  throw Error("unknown_type", "--type {} does not name a column and a type", quoted_value(choice))
      .help(
          "write COLUMN=TYPE, with text, varchar(N), bigint, integer, numeric(P,S), double, "
          "boolean, date, timestamp, timestamptz, bytea, uuid, json or time");
}

std::optional<StoredType> as_decimal(StoredType type) {
  if (type.kind == Kind::Decimal) return type;
  if (type.kind == Kind::Unsigned) return StoredType{Kind::Decimal, kUnsignedDigits};
  if (type.kind != Kind::Integer) return std::nullopt;
  return StoredType{Kind::Decimal, type.size == 16 ? 5 : type.size == 32 ? 10 : 19};
}

std::optional<StoredType> joined_type(StoredType first, StoredType second) {
  if (first.kind == second.kind && first.kind != Kind::Decimal) {
    return StoredType{first.kind, std::max(first.size, second.size),
                      std::max(first.scale, second.scale)};
  }
  if (const auto one = as_decimal(first); one && is_numeric(second.type())) {
    const auto two = as_decimal(second);
    if (!two || one->size == 0 || two->size == 0) return StoredType{Kind::Decimal};
    const int scale = std::max(one->scale, two->scale);
    const int whole = std::max(one->size - one->scale, two->size - two->scale);
    return StoredType{Kind::Decimal, whole + scale, scale};
  }
  if (first.kind == Kind::Date && second.kind == Kind::Timestamp) return second;
  const bool can_try = (first.kind == Kind::Timestamp && second.kind == Kind::Date) ||
                       (first.kind == Kind::Double && is_numeric(second.type())) ||
                       (first.kind == Kind::Text && second.kind != Kind::Binary) ||
                       second.kind == Kind::Text;
  return can_try ? std::optional(first) : std::nullopt;
}

/// The one whose native type holds the other's values, where that is plain.
const db::ColumnInfo* wider_of(const db::ColumnInfo& first, const db::ColumnInfo& second) {
  const Field& one = first.field;
  const Field& two = second.field;
  if (one.type != two.type) return nullptr;
  if (one.native_type == two.native_type) return &first;
  const auto stem = [](const Field& field) {
    return field.native_type.substr(0, field.native_type.find('('));
  };
  if (one.type != Type::String || stem(one) != stem(two)) return nullptr;
  if (one.format.length <= 0 || two.format.length <= 0) return nullptr;
  return one.format.length >= two.format.length ? &first : &second;
}

db::ColumnInfo joined_column(const db::ColumnInfo& first, const db::ColumnInfo& second) {
  const auto type = joined_type(stored_type(first, {}), stored_type(second, {}));
  if (type) return column_of({first.name, *type});
  throw Error("column_changed", "column \"{}\" is {} in some rows and {} in others", first.name,
              first.field.native_type, second.field.native_type)
      .field(first.name)
      .help("replace the table, or copy these rows to another");
}

bool is_same_value(const Column& one, const Column& two, size_t row) {
  if (one.is_null(row) || two.is_null(row)) return one.is_null(row) == two.is_null(row);
  if (one.type() == Type::BigNumber) return compare_decimals(one.text(row), two.text(row)) == 0;
  if (one.type() == Type::String) return one.text(row) == two.text(row);
  // NaN equals nothing.
  return one.value(row) == two.value(row) || one.value(row) != one.value(row);
}

}  // namespace

StoredType stored_type(const db::ColumnInfo& column, std::optional<db::Product> product) {
  const Field& field = column.field;
  const std::string native = to_lower(field.native_type);
  switch (field.type) {
    case Type::Integer:
      return {Kind::Integer, integer_bits(native, product)};
    case Type::Number:
      return {Kind::Double};
    case Type::BigNumber:
      if (base_word(native) == "bigint") return {Kind::Unsigned};
      if (field.format.length <= 0) return declared_decimal(native);
      return {Kind::Decimal, field.format.length, field.format.precision};
    case Type::Date:
      return {Kind::Date};
    case Type::Timestamp:
      return {has_zone(native, product) ? Kind::Instant : Kind::Timestamp, 0,
              std::max(field.format.length, kMicros)};
    case Type::Boolean:
      return {Kind::Boolean};
    case Type::Binary:
      return {Kind::Binary};
    case Type::String:
      break;
  }
  return {};
}

std::vector<StoredType> stored_types(const TableShape& shape) {
  std::vector<StoredType> types;
  types.reserve(shape.columns.size());
  for (const auto& column : shape.columns) types.push_back(stored_type(column, shape.product));
  return types;
}

db::ColumnInfo column_of(const files::StoredColumn& stored) {
  const StoredType type =
      stored.type.kind == Kind::Unsigned ? *as_decimal(stored.type) : stored.type;
  Field field{.name = stored.name, .type = type.type(), .native_type = postgres_words(type)};
  if (field.type == Type::Timestamp) field.format.length = std::max(type.scale, kMicros);
  if (type.kind == Kind::Decimal && type.size > 0) {
    field.format.length = type.size;
    field.format.precision = type.scale;
  }
  return {stored.name, std::move(field), stored.nullable};
}

std::vector<db::ColumnInfo> chosen_columns(const CsvSettings& settings) {
  std::vector<db::ColumnInfo> columns;
  columns.reserve(settings.types.size());
  for (const std::string& choice : settings.types) columns.push_back(chosen_column(choice));
  return columns;
}

std::vector<size_t> places_among(const std::vector<std::string>& wanted,
                                 const std::vector<std::string>& present) {
  std::vector<size_t> places(wanted.size(), kAbsent);
  std::vector<bool> taken(present.size());
  for (const bool exactly : {true, false}) {
    std::unordered_map<std::string, size_t> free;
    for (size_t place = 0; place < present.size(); ++place) {
      if (!taken[place]) free.emplace(exactly ? present[place] : to_lower(present[place]), place);
    }
    for (size_t index = 0; index < wanted.size() && !free.empty(); ++index) {
      if (places[index] != kAbsent) continue;
      if (const auto found = free.extract(exactly ? wanted[index] : to_lower(wanted[index]))) {
        places[index] = found.mapped();
        taken[found.mapped()] = true;
      }
    }
  }
  return places;
}

std::vector<size_t> required_places(const std::vector<std::string>& wanted,
                                    const TableShape& shape) {
  const std::vector<std::string> names = names_of(shape.columns);
  std::vector<size_t> places = places_among(wanted, names);
  for (size_t index = 0; index < wanted.size(); ++index) {
    if (places[index] != kAbsent) continue;
    throw Error("unknown_column", "there is no column \"{}\"", wanted[index])
        .note("the columns are " + quoted_value(join(names, ", ")))
        .help(did_you_mean(wanted[index], names));
  }
  return places;
}

TableShape without_product(TableShape shape) {
  if (speaks_postgres(shape.product)) return shape;
  for (db::ColumnInfo& column : shape.columns) {
    column = column_of({column.name, stored_type(column, shape.product), column.nullable});
  }
  shape.product.reset();
  return shape;
}

TableShape joined(const TableShape& first, const TableShape& second) {
  if (first.columns.empty()) return second;
  if (second.columns.empty()) return first;
  const bool in_postgres_words = speaks_postgres(first.product) && speaks_postgres(second.product);
  const auto in_common_words = [&] {
    return joined(without_product(first), without_product(second));
  };
  if (!in_postgres_words && first.product != second.product) return in_common_words();

  TableShape shape = first;
  if (!shape.product) shape.product = second.product;
  if (first.primary_key != second.primary_key) shape.primary_key.clear();
  for (db::ColumnInfo& column : shape.columns) column.nullable = true;
  const auto places = places_among(names_of(second.columns), names_of(first.columns));
  for (size_t index = 0; index < places.size(); ++index) {
    const db::ColumnInfo& other = second.columns[index];
    if (places[index] == kAbsent) {
      shape.columns.emplace_back(other).nullable = true;
      continue;
    }
    const db::ColumnInfo& own = first.columns[places[index]];
    const db::ColumnInfo* wider = wider_of(own, other);
    if (wider == nullptr && !in_postgres_words) return in_common_words();
    db::ColumnInfo& column = shape.columns[places[index]];
    column = wider != nullptr ? *wider : joined_column(own, other);
    column.name = own.name;
    column.nullable = own.nullable || other.nullable;
  }
  return shape;
}

Column fitted(const Column& values, StoredType from, StoredType to, const files::Refusal& refuse) {
  if (values.type() == to.type()) return values;
  const files::TextCodec source(from);
  const files::TextCodec target(to);
  const auto changed = [&](size_t row, const std::string& /*problem*/) {
    return refuse(row, message("{} cannot be held exactly as {}",
                               files::shown_value(values, row, from), postgres_words(to)));
  };
  Column result = target.parse(source.print(values, refuse), changed);
  const Column back = source.parse(target.print(result, refuse), changed);
  for (size_t row = 0; row < values.size(); ++row) {
    if (!is_same_value(values, back, row)) throw changed(row, {});
  }
  return result;
}

}  // namespace decant::copy
