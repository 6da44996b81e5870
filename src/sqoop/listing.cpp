#include <algorithm>

#include "copy/database/catalog.h"
#include "sqoop/connection.h"
#include "sqoop/local_session.h"

namespace decant::sqoop {
namespace {

using db::Product;

void print_names(Words names, const Session& session) {
  std::ranges::sort(names);
  for (const std::string& name : names) session.print(name + "\n");
}

Words first_cells(db::Database& database, std::string_view sql) {
  Words cells;
  for (const copy::Names& row : copy::ask_rows(database, sql)) cells.push_back(row.at(0));
  return cells;
}

std::string_view databases_query(Product product) {
  switch (product) {
    case Product::PostgreSql:
    case Product::Redshift:
      return "SELECT datname FROM pg_catalog.pg_database";
    case Product::MySql:
      return "SELECT schema_name FROM information_schema.schemata";
    case Product::SqlServer:
      return "SELECT name FROM sys.databases";
    case Product::Oracle:
      return "SELECT username FROM all_users";
    default:
      throw Error("unsupported_database", "this kind of server has no list of databases");
  }
}

void list_databases(const CommandLine& line, const Session& session) {
  const std::unique_ptr<db::Database> database = connect_like_jdbc(line, session);
  print_names(first_cells(*database, databases_query(copy::product_of(*database))), session);
}

void list_tables(const CommandLine& line, const Session& session) {
  const std::string schema = schema_of(line);
  const std::unique_ptr<db::Database> database = connect_like_jdbc(line, session);
  const Product product = copy::product_of(*database);
  const auto schema_or = [&](const char* usual) {
    return schema.empty() ? usual : copy::text_literal(*database, schema);
  };
  Words names;
  if (product == Product::PostgreSql) {
    names =
        first_cells(*database, "SELECT tablename FROM pg_catalog.pg_tables WHERE schemaname = " +
                                   schema_or("current_schema()"));
  } else if (product == Product::MySql) {
    // Sqoop lists views here too.
    names = first_cells(*database,
                        "SELECT table_name FROM information_schema.tables WHERE table_schema = " +
                            schema_or("SCHEMA()"));
  } else {
    for (const db::TableInfo& table : database->tables()) {
      if (!table.is_view && (schema.empty() || equals_ignoring_case(table.schema, schema)))
        names.push_back(table.name);
    }
  }
  print_names(std::move(names), session);
}

const bool registered_databases = register_tool({
    .name = "list-databases",
    .summary = "List available databases on a server",
    .flags = kListing,
    .failure = "tool.ListDatabasesTool: Could not retrieve database list from server",
    .run = list_databases,
});

const bool registered_tables = register_tool({
    .name = "list-tables",
    .summary = "List available tables in a database",
    .flags = kListing,
    .failure = "tool.ListTablesTool: Could not retrieve tables list from server",
    .run = list_tables,
});

}  // namespace
}  // namespace decant::sqoop
