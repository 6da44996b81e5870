#include "copy/database/catalog.h"

#include <algorithm>

#include "db/session.h"
#include "state/metastore.h"
#include "state/position_table.h"
#include "values/exact_conventions.h"
#include "values/unicode.h"

namespace decant::copy {
namespace {

using db::Product;

std::u32string folded(std::string_view text) {
  std::u32string characters;
  for (size_t at = 0; at < text.size();) characters += fold_case(next_character(text, at));
  return characters;
}

void add_postgres_details(db::Database& database, FoundTable& table) {
  const Names names = names_of(table.info.columns);
  // Through JSON, because old servers lack these columns.
  for (const Names& row : ask_rows(
           database,
           message(
               "SELECT a.attname::text, pg_catalog.format_type(a.atttypid, a.atttypmod), "
               "CASE t.typtype WHEN 'd' THEN pg_catalog.format_type(t.typbasetype, t.typtypmod) "
               "END, pg_catalog.row_to_json(a) ->> 'attidentity', "
               "pg_catalog.row_to_json(a) ->> 'attgenerated', "
               "(a.attcollation <> t.typcollation OR t.typname = 'citext')::int "
               "FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid "
               "WHERE a.attrelid = {}::regclass AND a.attnum > 0 AND NOT a.attisdropped",
               text_literal(database, table.place.sql(database).sql)))) {
    const std::optional<size_t> index = find_name(names, row[0]);
    if (!index) continue;
    db::ColumnInfo& column = table.info.columns[*index];
    column.field.native_type = row[1];
    column.generated = !row[4].empty();
    table.base_types[*index] = row[2].empty() ? row[1] : row[2];
    if (row[3] == "a") table.identities.insert(column.name);
    if (row[5] == "1") table.loosely_compared.insert(column.name);
  }
}

void add_mysql_details(db::Database& database, FoundTable& table) {
  const Names names = names_of(table.info.columns);
  for (const Names& row :
       ask_rows(database, "SHOW FULL COLUMNS FROM " + table.place.sql(database).sql)) {
    const std::optional<size_t> index = find_name(names, row[0]);
    if (!index) continue;
    table.base_types[*index] = row[2].empty() ? row[1] : row[1] + " collate " + row[2];
    table.info.columns[*index].field.native_type = table.base_types[*index];
    if (!row[2].empty()) table.loosely_compared.insert(row[0]);
  }
}

std::optional<FoundTable> look_up(db::Database& database, const TablePlace& place) {
  std::optional<db::TableInfo> info = database.table(place.sql(database));
  if (!info) return std::nullopt;
  FoundTable table{{info->schema, info->name}, std::move(*info)};
  for (const db::ColumnInfo& column : table.info.columns) {
    table.base_types.push_back(column.field.native_type);
    if (product_of(database) == Product::Sqlite) table.loosely_compared.insert(column.name);
  }
  if (product_of(database) == Product::PostgreSql) {
    // ODBC does not say in which schema it found the table.
    if (table.place.schema.empty()) {
      table.place.schema =
          ask(database, message("SELECT nspname::text FROM pg_catalog.pg_class c JOIN "
                                "pg_catalog.pg_namespace n ON n.oid = relnamespace "
                                "WHERE c.oid = {}::regclass",
                                text_literal(database, place.sql(database).sql)));
    }
    add_postgres_details(database, table);
  }
  if (product_of(database) == Product::MySql) add_mysql_details(database, table);
  return table;
}

/// A row for each column of each key, in order: the key's name, then the child's schema, table and
/// column, then the parent's.
std::string_view foreign_key_query(Product product) {
  switch (product) {
    case Product::PostgreSql:
      return "SELECT k.oid::text, cn.nspname::text, c.relname::text, ca.attname::text, "
             "pn.nspname::text, p.relname::text, pa.attname::text FROM pg_catalog.pg_constraint k "
             "JOIN pg_catalog.pg_class c ON c.oid = k.conrelid "
             "JOIN pg_catalog.pg_namespace cn ON cn.oid = c.relnamespace "
             "JOIN pg_catalog.pg_class p ON p.oid = k.confrelid "
             "JOIN pg_catalog.pg_namespace pn ON pn.oid = p.relnamespace "
             "CROSS JOIN pg_catalog.generate_subscripts(k.conkey, 1) i "
             "JOIN pg_catalog.pg_attribute ca ON ca.attrelid = c.oid AND ca.attnum = k.conkey[i] "
             "JOIN pg_catalog.pg_attribute pa ON pa.attrelid = p.oid AND pa.attnum = k.confkey[i] "
             "WHERE k.contype = 'f' AND (k.conislocal OR k.conrelid = (SELECT conrelid FROM "
             "pg_catalog.pg_constraint WHERE oid::text = pg_catalog.row_to_json(k) ->> "
             "'conparentid')) ORDER BY k.oid, i";
    case Product::MySql:
      return "SELECT constraint_name, table_schema, table_name, column_name, "
             "referenced_table_schema, referenced_table_name, referenced_column_name "
             "FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL "
             "ORDER BY table_schema, table_name, constraint_name, ordinal_position";
    case Product::Sqlite:
      return "SELECT k.id, '', c.name, k.\"from\", '', p.name, '' FROM sqlite_schema c, "
             "pragma_foreign_key_list(c.name) k JOIN sqlite_schema p ON p.name = k.\"table\" "
             "COLLATE NOCASE WHERE c.type = 'table' AND p.type = 'table' ORDER BY c.name, k.id, "
             "k.seq";
    default:
      return {};
  }
}

}  // namespace

bool is_well_known(Product product) {
  return product == Product::PostgreSql || product == Product::MySql || product == Product::Sqlite;
}

std::string text_literal(const db::Database& database, std::string_view text) {
  return database.dialect().literal(Value::of_text(text), exact_conventions());
}

std::vector<Names> ask_rows(db::Database& database, std::string_view sql) {
  return db::texts_of(*database.query(sql));
}

std::string ask(db::Database& database, std::string_view sql) {
  const std::vector<Names> rows = ask_rows(database, sql);
  return rows.empty() ? "" : rows[0][0];
}

bool has_any(db::Database& database, std::string_view rows) {
  if (is_well_known(product_of(database)) || product_of(database) == Product::Hive) {
    return !ask_rows(database, message("SELECT 1 FROM {} LIMIT 1", rows)).empty();
  }
  return ask(database, message("SELECT COUNT(*) FROM {}", rows)) != "0";
}

std::optional<size_t> find_name(const Names& names, std::string_view wanted) {
  const auto exact = std::ranges::find(names, wanted);
  if (exact != names.end()) return exact - names.begin();
  const std::u32string letters = folded(wanted);
  const auto is_alike = [&](const std::string& name) { return folded(name) == letters; };
  if (std::ranges::count_if(names, is_alike) != 1) return std::nullopt;
  return std::ranges::find_if(names, is_alike) - names.begin();
}

Names names_of(const std::vector<db::ColumnInfo>& columns) {
  Names names;
  for (const db::ColumnInfo& column : columns) names.push_back(column.name);
  return names;
}

std::string quoted_list(const db::Database& database, const Names& names) {
  Names quoted;
  for (const std::string& name : names) quoted.push_back(database.dialect().quote(name));
  return join(quoted, ", ");
}

db::TableName TablePlace::sql(const db::Database& database) const {
  const db::Dialect& dialect = database.dialect();
  return {(schema.empty() ? "" : dialect.quote(schema) + ".") + dialect.quote(name)};
}

TablePlace Catalog::place_for(const db::Database& database, const std::string& typed) {
  const size_t dot = typed.find('.');
  if (dot == std::string::npos || product_of(database) == Product::Sqlite) return {"", typed};
  return {typed.substr(0, dot), typed.substr(dot + 1)};
}

std::optional<FoundTable> Catalog::find(db::Database& database, const std::string& typed) {
  const TablePlace place = place_for(database, typed);
  std::optional<FoundTable> table = look_up(database, place);
  if (!table && !place.schema.empty()) table = look_up(database, {"", typed});
  if (table) return table;
  const std::optional<TablePlace> alike = in_any_case(database, typed);
  return alike ? look_up(database, *alike) : std::nullopt;
}

std::optional<TablePlace> Catalog::in_any_case(db::Database& database, const std::string& typed) {
  // SQLite has already looked in any case.
  if (product_of(database) == Product::Sqlite) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  if (!by_letters_) {
    ByLetters names;
    for (const db::TableInfo& table : database.tables()) {
      const std::string full_name = table.schema + "." + table.name;
      names[folded(full_name)].insert(full_name);
      if (table.name.find('.') == std::string::npos) names[folded(table.name)].insert(table.name);
    }
    by_letters_ = std::move(names);
  }
  std::set<std::string> alike = (*by_letters_)[folded(typed)];
  // It was not found under its exact name, so that is a table of another schema.
  alike.erase(typed);
  if (alike.size() != 1) return std::nullopt;
  return place_for(database, *alike.begin());
}

Names Catalog::tables(db::Database& database) {
  std::set<std::string> partitions;
  std::string usual_schema;
  if (product_of(database) == Product::PostgreSql) {
    usual_schema = ask(database, "SELECT pg_catalog.current_schema()::text");
    for (const Names& row :
         ask_rows(database,
                  "SELECT n.nspname || '.' || c.relname FROM pg_catalog.pg_inherits "
                  "JOIN pg_catalog.pg_class p ON p.oid = inhparent AND p.relkind = 'p' "
                  "JOIN pg_catalog.pg_class c ON c.oid = inhrelid "
                  "JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace")) {
      partitions.insert(row[0]);
    }
  } else if (product_of(database) == Product::MySql) {
    usual_schema = ask(database, "SELECT DATABASE()");
  } else if (product_of(database) == Product::SqlServer) {
    usual_schema = ask(database, "SELECT SCHEMA_NAME()");
  } else if (product_of(database) == Product::Oracle) {
    usual_schema = ask(database, "SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM dual");
  } else if (product_of(database) == Product::Redshift) {
    usual_schema = ask(database, "SELECT current_schema()");
  } else if (product_of(database) == Product::Hive) {
    usual_schema = ask(database, "SELECT current_database()");
  }
  Names names;
  for (const db::TableInfo& table : database.tables()) {
    const std::string full_name = table.schema + "." + table.name;
    if (table.is_view || partitions.contains(full_name)) continue;
    if (equals_ignoring_case(table.name, state::kPositionTable)) continue;
    if (state::is_metastore_table(table.name)) continue;
    names.push_back(table.schema.empty() || table.schema == usual_schema ? table.name : full_name);
  }
  return names;
}

const std::vector<ForeignKey>& Catalog::foreign_keys(db::Database& database) {
  const std::scoped_lock lock(mutex_);
  if (foreign_keys_) return *foreign_keys_;
  const std::string_view sql = foreign_key_query(product_of(database));
  std::vector<ForeignKey> keys;
  std::string last_name;
  for (const Names& row : sql.empty() ? std::vector<Names>() : ask_rows(database, sql)) {
    const TablePlace child{row[1], row[2]};
    if (keys.empty() || row[0] != last_name || keys.back().child != child) {
      keys.push_back({.child = child, .parent = {row[4], row[5]}});
    }
    last_name = row[0];
    keys.back().columns.push_back(row[3]);
    if (!row[6].empty()) keys.back().parent_columns.push_back(row[6]);
  }
  return foreign_keys_.emplace(std::move(keys));
}

std::string origin_of(const std::string& identity, const TablePlace& place) {
  return identity + " / " + (place.name.empty() ? "" : place.schema + "." + place.name);
}

}  // namespace decant::copy
