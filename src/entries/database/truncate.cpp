#include "db/rows/table.h"
#include "entries/result_rows.h"
#include "sdk/entry.h"

namespace decant {
namespace {

struct Emptied {
  Text table;
  Text schema;
};

struct TruncateOptions {
  std::vector<Emptied> tables;
  Text connection;
  bool from_rows = false;
};

void declare_table(Emptied& emptied, Options& options) {
  options.text(emptied.table, "table").xml("name").role(Role::Table).required().help("Its name.");
  options.text(emptied.schema, "schema").xml("schemaname").role(Role::Schema).help("Its schema.");
}

void declare(TruncateOptions& truncate, Options& options) {
  options.list(truncate.tables, "tables", declare_table)
      .xml("fields/field")
      .help("Each is emptied by itself, even after one has failed.");
  options.text(truncate.connection, "connection")
      .role(Role::Connection)
      .required()
      .help("A connection's name, or a URL.");
  options.flag(truncate.from_rows, "from_rows")
      .xml("arg_from_previous")
      .help("Takes each table and its schema from the first two fields of the result's rows.");
}

/// With their variables resolved.
std::vector<Emptied> tables_of(const TruncateOptions& options, const Scope& scope,
                               const Result& result) {
  std::vector<Emptied> tables;
  if (!options.from_rows) {
    for (const Emptied& each : options.tables) {
      tables.push_back({scope.resolve(each.table), scope.resolve(each.schema)});
    }
    return tables;
  }
  for (const auto& row : first_texts(result, 2, scope.conventions())) {
    tables.push_back({row[0], row[1]});
  }
  return tables;
}

void run(const TruncateOptions& options, EntryContext& context, Result& result) {
  const std::vector<Emptied> tables = tables_of(options, context, result);
  result.counts.deleted = 0;
  const auto database = tables.empty() ? nullptr : context.connect(options.connection);
  for (const Emptied& each : tables) {
    if (each.table.empty()) {
      context.log().warn("One of the tables to empty has no name.");
      continue;
    }
    try {
      const db::Dialect& dialect = database->dialect();
      const db::Table table(*database, dialect, dialect.table(each.schema.raw, each.table.raw));
      const bool is_sqlite = database->address().product == db::Product::Sqlite;
      database->execute((is_sqlite ? "DELETE FROM " : "TRUNCATE TABLE ") + table.name().sql);
      ++result.counts.deleted;
    } catch (Error& error) {
      context.log().report(error.step(context.name()).diagnostic());
      ++result.errors;
    }
  }
  result.success = result.errors == 0;
}

std::vector<Call> check(const TruncateOptions& options, const Scope& scope) {
  scope.address(options.connection);
  return {};
}

void describe(EntrySpec<TruncateOptions>& entry) {
  entry.name = "truncate";
  entry.kettle = "TRUNCATE_TABLES";
  entry.family = "Jobs";
  entry.summary = "Empties tables.";
  entry.example = "- truncate: {connection: dw, tables: [staged_orders, staged_items]}";
  entry.side_effects = true;
  entry.implement(declare, run);
  entry.checked_by(check);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
