#include "copy/database/drop_watch.h"

#include <algorithm>

namespace decant::copy {
namespace {

using db::Product;

// PostgreSQL counts a transaction's writes to each table. Unlike a count of the rows, that costs
// nothing in a large table, and no other session disturbs it.
constexpr std::string_view kInserts = "pg_catalog.pg_stat_get_xact_tuples_inserted(c.oid)";
constexpr std::string_view kUpdates = "pg_catalog.pg_stat_get_xact_tuples_updated(c.oid)";

/// A query of `c`, the table and those that inherit from it. Behind a view may be any table.
std::string of_family(std::string_view selected, const std::string& table, bool is_view) {
  if (is_view) {
    return message(
        "SELECT {} FROM pg_catalog.pg_class c WHERE relkind IN ('r', 'f') AND relnamespace NOT IN "
        "(SELECT oid FROM pg_catalog.pg_namespace WHERE nspname = 'pg_catalog')",
        selected);
  }
  return message(
      "WITH RECURSIVE family(id) AS (SELECT {}::regclass::oid UNION SELECT inhrelid "
      "FROM pg_catalog.pg_inherits JOIN family ON inhparent = id) "
      "SELECT {} FROM pg_catalog.pg_class c JOIN family ON c.oid = id",
      table, selected);
}

int64_t ask_number(db::Database& database, const std::string& sql) {
  return parse_integer(ask(database, sql)).value_or(0);
}

bool may_drop_on_sqlite(db::Database& database, const std::string& table) {
  const std::vector<Names> parts =
      ask_rows(database,
               "SELECT type, sql FROM sqlite_schema WHERE tbl_name = " + table + " COLLATE NOCASE");
  return std::ranges::any_of(parts, [&](const Names& part) {
    return part[0] == "trigger" ||
           std::ranges::count(database.dialect().words(part[1]), "ignore") > 0;
  });
}

}  // namespace

std::optional<DropWatch> DropWatch::over(db::Database& database, const FoundTable& found) {
  const bool is_view = found.info.is_view;
  if (product_of(database) == Product::Sqlite) {
    const std::string table = text_literal(database, found.place.name);
    if (!may_drop_on_sqlite(database, table)) return std::nullopt;
    return DropWatch(database, table, is_view);
  }
  if (product_of(database) != Product::PostgreSql) return std::nullopt;
  const std::string table = text_literal(database, found.place.sql(database).sql);
  // 3 marks a trigger that runs before each row. The writes to a foreign table are not counted.
  const std::string is_watched = message(
      "(bool_or({} OR relhasrules OR EXISTS (SELECT 1 FROM pg_catalog.pg_trigger WHERE tgrelid = "
      "c.oid AND tgtype & 3 = 3)) AND NOT bool_or(relkind = 'f') AND "
      "current_setting('track_counts') = 'on')::int",
      is_view);
  if (ask_number(database, of_family(is_watched, table, is_view)) == 0) return std::nullopt;
  DropWatch watch(database, table, is_view);
  watch.writes_to_heirs_before_ = watch.writes_to_heirs();
  return watch;
}

int64_t DropWatch::writes() const {
  // SQLite's own count is right for a table, and always 0 for a view.
  if (product_of(*database_) == Product::Sqlite)
    return is_view_ ? ask_number(*database_, "SELECT total_changes()") : 0;
  std::string counted(kind_ == Write::Insert ? kInserts : kUpdates);
  if (is_view_) counted = message("{} + {}", kInserts, kUpdates);
  return ask_number(*database_, of_family(message("sum({})::text", counted), table_, is_view_));
}

int64_t DropWatch::writes_to_heirs() const {
  if (product_of(*database_) != Product::PostgreSql || is_view_) return 0;
  const std::string sum = message(
      "sum(CASE WHEN c.oid <> {0}::regclass AND (SELECT relkind FROM pg_catalog.pg_class WHERE "
      "oid = {0}::regclass) = 'r' THEN {1} END)::text",
      table_, kInserts);
  return ask_number(*database_, of_family(sum, table_, false));
}

bool DropWatch::has_fed_heirs() const { return writes_to_heirs() > writes_to_heirs_before_; }

void DropWatch::begin(Write kind) {
  kind_ = kind;
  writes_before_ = writes();
}

void DropWatch::end(int64_t rows, int64_t told) {
  dropped_ += std::max<int64_t>(0, rows - std::max(told, writes() - writes_before_));
}

}  // namespace decant::copy
