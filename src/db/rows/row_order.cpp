#include "db/rows/row_order.h"

#include <algorithm>

#include "values/exact_conventions.h"

namespace decant::db {
namespace {

// Each query gives the number of a reason. {0} is the table, {1} its schema, and {2} the columns.
constexpr std::string_view kReasons[] = {
    "it has triggers, rules or row security",
    "it has a foreign key to itself",
    "an update could change what a unique index holds",
};

constexpr char kPostgreSql[] = R"(
WITH RECURSIVE family(id) AS (
  SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relname = {0} AND n.nspname = {1}
  UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id)
SELECT 0 FROM pg_trigger JOIN family ON tgrelid = id WHERE NOT tgisinternal
UNION SELECT 0 FROM pg_class JOIN family ON oid = id
  WHERE relhasrules OR relrowsecurity OR relkind NOT IN ('r', 'p')
UNION SELECT 1 FROM pg_constraint JOIN family ON conrelid = id
  WHERE confrelid IN (SELECT id FROM family)
UNION SELECT 2 FROM pg_index JOIN family ON indrelid = id
  WHERE (indisunique OR indisexclusion) AND (indexprs IS NOT NULL OR indpred IS NOT NULL OR EXISTS (
    SELECT FROM pg_attribute WHERE attrelid = id AND attnum = ANY(indkey) AND attname IN ({2}))))";

constexpr char kMySql[] = R"(
SELECT 0 FROM information_schema.triggers
  WHERE event_object_table = {0} AND event_object_schema = {1}
UNION SELECT 1 FROM information_schema.referential_constraints
  WHERE table_name = {0} AND referenced_table_name = {0} AND constraint_schema = {1}
UNION SELECT 2 FROM information_schema.statistics
  WHERE table_name = {0} AND table_schema = {1} AND non_unique = 0
    AND (column_name IS NULL OR column_name IN ({2})))";

constexpr char kSqlite[] = R"(
SELECT 0 FROM sqlite_master WHERE type = 'trigger' AND tbl_name = {0} COLLATE NOCASE
UNION SELECT 1 FROM pragma_foreign_key_list({0}) WHERE "table" = {0} COLLATE NOCASE
UNION SELECT 2 FROM pragma_index_list({0}) AS i, pragma_index_info(i.name) AS c
  WHERE i."unique" AND (i.partial OR c.name IS NULL OR c.name IN ({2})))";

std::optional<Value> value_of(Database& database, const std::string& sql) {
  std::optional<Value> first;
  const std::unique_ptr<Reader> reader = database.query(sql);
  while (const std::optional<Batch> batch = reader->next()) {
    if (!first) first = batch->value(0, 0);
  }
  return first;
}

/// SQLite's catalogue tells these only through the table's own definition.
bool has_sqlite_extras(Database& database, const std::string& name) {
  const std::optional<Value> definition =
      value_of(database, "SELECT sql FROM sqlite_master WHERE name = " + name);
  if (!definition) return true;
  return std::ranges::any_of(database.dialect().words(definition->text()), [](const auto& word) {
    return word == "collate" || word == "conflict" || word == "virtual" || word == "any";
  });
}

}  // namespace

std::string why_row_order_matters(Database& database, const Table& table,
                                  const std::vector<std::string>& updated) {
  const Product product = database.address().product;
  if (database.address().driver == Driver::Odbc || product == Product::Redshift) {
    return "decant cannot read this kind of catalogue";
  }
  if (!table.info() || table.info()->is_view) return "it is not a plain table";
  const TableInfo& info = *table.info();
  if (!info.transactional) return "it cannot roll back";

  const auto literal = [&](const std::string& text) {
    return database.dialect().literal(Value::of_text(text), exact_conventions());
  };
  std::vector<std::string> changing = {"''"};
  for (const ColumnInfo& column : info.columns) {
    const bool is_updated = std::ranges::count(updated, database.dialect().quote(column.name)) > 0;
    const bool is_primary = std::ranges::count(info.primary_key, column.name) > 0;
    if (is_updated && is_primary) return std::string(kReasons[2]);
    if (is_updated || (column.generated && !is_primary)) changing.push_back(literal(column.name));
  }
  const std::string name = literal(info.name);
  if (product == Product::Sqlite && has_sqlite_extras(database, name)) {
    return "it has its own collations, conflict rules or storage";
  }
  const char* pattern = kSqlite;
  if (product != Product::Sqlite) pattern = product == Product::MySql ? kMySql : kPostgreSql;
  const std::string schema = literal(info.schema);
  const std::string columns = join(changing, ", ");
  const auto reason =
      value_of(database, format_arguments(pattern, fmt::make_format_args(name, schema, columns)));
  return reason ? std::string(kReasons[reason->integer()]) : "";
}

}  // namespace decant::db
