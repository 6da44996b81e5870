#include "copy/database/emptying.h"

#include <algorithm>

namespace decant::copy {
namespace {

using db::Product;

bool leads_in_from_outside(const ForeignKey& key, const std::vector<TablePlace>& tables) {
  return std::ranges::count(tables, key.parent) > 0 && std::ranges::count(tables, key.child) == 0;
}

void delete_from(db::Database& database, const Names& parents_first) {
  for (size_t i = parents_first.size(); i-- > 0;)
    database.execute("DELETE FROM " + parents_first[i]);
  // Only there can a trigger or a rule keep a row without an error.
  const Product product = product_of(database);
  if (product != Product::PostgreSql && product != Product::Sqlite) return;
  for (const std::string& table : parents_first) {
    if (!has_any(database, table)) continue;
    throw Error("not_emptied", "rows are left after DELETE FROM {}", table)
        .note("a trigger or a rule keeps them, or another session is adding rows")
        .help("empty the table first, or use --mode merge");
  }
}

void empty_on_postgres(db::Database& database, Names tables, bool truncates) {
  for (std::string& table : tables) {
    const Names facts =
        ask_rows(database,
                 message("SELECT relkind::text, has_table_privilege(oid, 'TRUNCATE')::int "
                         "FROM pg_catalog.pg_class WHERE oid = {}::regclass",
                         text_literal(database, table)))
            .at(0);
    truncates = truncates && facts[1] == "1" && (facts[0] == "r" || facts[0] == "p");
    // Tables that inherit from it are not being copied, but its partitions are.
    if (facts[0] == "r") table.insert(0, "ONLY ");
  }
  if (!truncates) return delete_from(database, tables);
  database.execute("TRUNCATE " + join(tables, ", "));
}

}  // namespace

void refuse_to_orphan(db::Database& database, const std::vector<TablePlace>& tables,
                      const std::vector<ForeignKey>& keys) {
  for (const ForeignKey& key : keys) {
    if (!leads_in_from_outside(key, tables)) continue;
    Names present;
    for (const std::string& column : key.columns) {
      present.push_back(database.dialect().quote(column) + " IS NOT NULL");
    }
    if (has_any(database, key.child.sql(database).sql + " WHERE " + join(present, " AND "))) {
      throw Error("referenced_table", "table {} cannot be replaced, because rows of {} refer to it",
                  key.parent.name, key.child.name)
          .help(message("replace {} in the same command, or use --mode merge", key.child.name));
    }
  }
}

void empty_tables(db::Database& database, const std::vector<TablePlace>& tables,
                  const std::vector<ForeignKey>& keys, bool is_read) {
  Names names;
  for (const TablePlace& table : tables) names.push_back(table.sql(database).sql);
  const bool has_outsider = std::ranges::any_of(
      keys, [&](const ForeignKey& key) { return leads_in_from_outside(key, tables); });
  if (product_of(database) == Product::PostgreSql) {
    // TRUNCATE would hide the rows from this run's own snapshot, and block its readers.
    return empty_on_postgres(database, names, !has_outsider && !is_read);
  }
  if (product_of(database) == Product::Hive) {
    for (const std::string& name : names) database.truncate({name});
    return;
  }
  if (product_of(database) != Product::MySql) return delete_from(database, names);
  // MySQL checks row by row, though all rows that refer to these are going too. This also keeps a
  // delete from cascading into a table that the user may not see.
  database.execute("SET foreign_key_checks = 0");
  delete_from(database, names);
  database.execute("SET foreign_key_checks = 1");
}

}  // namespace decant::copy
