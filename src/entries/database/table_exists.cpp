#include "db/rows/table.h"
#include "sdk/entry.h"

namespace decant {
namespace {

struct TableExistsOptions {
  Text table;
  Text connection;
  Text schema;
};

void declare(TableExistsOptions& exists, Options& options) {
  options.text(exists.table, "table")
      .xml("tablename")
      .role(Role::Table)
      .required()
      .help("A table or view.");
  options.text(exists.connection, "connection")
      .role(Role::Connection)
      .required()
      .help("A connection's name, or a URL.");
  options.text(exists.schema, "schema").xml("schemaname").role(Role::Schema).help("Its schema.");
}

void run(const TableExistsOptions& options, EntryContext& context, Result& result) {
  const auto database = context.connect(options.connection);
  const std::string table = context.resolve(options.table);
  result.success =
      !table.empty() &&
      db::has_table(*database, database->dialect().table(context.resolve(options.schema), table));
}

std::vector<Call> check(const TableExistsOptions& options, const Scope& scope) {
  scope.address(options.connection);
  return {};
}

void describe(EntrySpec<TableExistsOptions>& entry) {
  entry.name = "table_exists";
  entry.kettle = "TABLE_EXISTS";
  entry.family = "Jobs";
  entry.summary = "Succeeds if a table is there.";
  entry.example = "- table_exists: {connection: dw, table: orders}";
  entry.implement(declare, run);
  entry.checked_by(check);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
