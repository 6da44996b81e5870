#include "sdk/stand_ins.h"

#include <algorithm>

namespace decant {
namespace {

void make_copy(const db::TableInfo& info, const StandIn& table) {
  db::Database& database = *table.database;
  const db::Driver driver = database.address().driver;
  const std::string& copy = table.copy.sql;
  const std::string rows =
      message("SELECT * FROM {}{}", table.real.sql, table.is_emptied ? " WHERE 1 = 0" : "");
  std::vector<std::string> key;
  key.reserve(info.primary_key.size());
  for (const std::string& name : info.primary_key) key.push_back(database.dialect().quote(name));

  if (driver == db::Driver::Sqlite) {
    // Its CREATE TABLE AS keeps only a column's affinity, and loses DATE or BOOLEAN.
    std::vector<std::string> columns;
    columns.reserve(info.columns.size());
    for (const db::ColumnInfo& column : info.columns) {
      columns.push_back(database.dialect().quote(column.name) + " " + column.field.native_type);
    }
    database.execute(message("CREATE TEMPORARY TABLE {} ({})", copy, join(columns, ", ")));
    database.execute(message("INSERT INTO {} {}", copy, rows));
  } else if (driver == db::Driver::PostgreSql || driver == db::Driver::MySql) {
    // MySQL would commit at a CREATE INDEX.
    const bool has_index = driver == db::Driver::MySql && !key.empty();
    const std::string index = has_index ? message("(INDEX ({}))", join(key, ", ")) : "";
    database.execute(message("CREATE TEMPORARY TABLE {} {} AS {}", copy, index, rows));
    if (has_index) return;
  } else {
    throw beyond_a_trial("stand in for a table of " + database.address().display());
  }
  if (key.empty()) return;
  database.execute(message("CREATE INDEX {0}_key ON {0} ({1})", copy, join(key, ", ")));
}

}  // namespace

db::Table StandIns::in_place_of(db::Table real, db::Database& database, bool writes, bool empties) {
  if (!real.info() || real.info()->is_view) {
    if (!writes) return real;
    throw beyond_a_trial(message("stand in for {}, which is no table", real.name().sql));
  }
  const auto [place, is_new] = tables_.try_emplace(real.info()->schema + "." + real.info()->name);
  StandIn& table = place->second;
  if (is_new) {
    table = {&database, real.name(), {message("decant_trial_{}", tables_.size())}};
    table.is_emptied = empties;
    make_copy(*real.info(), table);
  }
  table.is_emptied |= empties;
  table.is_written |= writes;
  real.redirect(table.copy, [&table, writes](const std::string& column) {
    if (writes && std::ranges::count(table.columns, column) == 0) table.columns.push_back(column);
  });
  return real;
}

Error beyond_a_trial(std::string_view what) {
  return Error("beyond_a_trial", "a trial cannot {}", what)
      .help("run it against a copy of its targets instead, with --connection and --map-path");
}

}  // namespace decant
