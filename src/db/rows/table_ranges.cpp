#include "db/rows/table_ranges.h"

#include "db/session.h"
#include "values/exact_conventions.h"

namespace decant::db {
namespace {

constexpr const char* kRepeatable = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ";

std::string literal(const Database& database, const std::string& text) {
  return database.dialect().literal(Value::of_text(text), exact_conventions());
}

}  // namespace

std::string export_snapshot(Database& database) {
  database.begin();
  database.execute(kRepeatable);
  return texts_of(*database.query("SELECT pg_catalog.pg_export_snapshot()")).at(0).at(0);
}

void enter_snapshot(Database& database, const std::string& snapshot) {
  database.begin();
  database.execute(
      message("{}; SET TRANSACTION SNAPSHOT {}", kRepeatable, literal(database, snapshot)));
}

void keep_row_order(Database& database) {
  database.execute("SET synchronize_seqscans = off; SET max_parallel_workers_per_gather = 0");
}

std::vector<std::string> page_ranges(Database& database, const TableName& table,
                                     const std::function<size_t(uint64_t)>& count_for) {
  // Before version 14, each range would scan the whole table.
  const auto sizes = texts_of(*database.query(
      message("WITH RECURSIVE family (id) AS (SELECT to_regclass({0})::oid UNION SELECT inhrelid "
              "FROM pg_catalog.pg_inherits JOIN family ON inhparent = id) "
              "SELECT sum(pg_catalog.pg_relation_size(id))::bigint::text, "
              "(max(pg_catalog.pg_relation_size(id)) / current_setting('block_size')::int)::text "
              "FROM family JOIN pg_catalog.pg_class c ON c.oid = id "
              "HAVING bool_and(relkind IN ('r', 'm', 'p')) "
              "AND has_table_privilege(to_regclass({0}), 'SELECT') "
              "AND current_setting('server_version_num')::int >= 140000",
              literal(database, table.sql))));
  if (sizes.empty()) return {};
  const int64_t pages = parse_integer(sizes[0][1]).value_or(0);
  const auto worth = static_cast<int64_t>(count_for(parse_integer(sizes[0][0]).value_or(0)));
  const int64_t count = std::min(worth, pages);
  std::vector<std::string> ranges;
  for (int64_t i = 0; count > 1 && i < count; ++i) {
    std::vector<std::string> bounds;
    if (i > 0) bounds.push_back(message("ctid >= '({},0)'", pages * i / count));
    if (i + 1 < count) bounds.push_back(message("ctid < '({},0)'", pages * (i + 1) / count));
    ranges.push_back(join(bounds, " AND "));
  }
  return ranges;
}

void refuse_if_rewritten(Database& database, const TableName& table, const std::string& label) {
  const auto rewritten = texts_of(*database.query(
      message("SELECT 'yes'::text FROM pg_catalog.pg_class WHERE oid = {}::regclass AND "
              "relfilenode <> 0 AND relfilenode <> pg_catalog.pg_relation_filenode(oid)",
              literal(database, table.sql))));
  if (rewritten.empty()) return;
  throw Error("source_changed", "table {} was truncated or rewritten after this run began", label)
      .help("run again");
}

}  // namespace decant::db
