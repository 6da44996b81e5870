#include "db/postgres/connection.h"

namespace decant::db::postgres {
namespace {

constexpr std::string_view kTables =
    "SELECT n.nspname, c.relname, c.relkind, c.oid FROM pg_catalog.pg_class c "
    "JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace "
    "WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')";

TableInfo table_in(const std::vector<std::string>& row) {
  return {.schema = row[0], .name = row[1], .is_view = row[2] == "v" || row[2] == "m"};
}

}  // namespace

std::vector<std::vector<std::string>> Connection::catalog_rows(const std::string& sql) {
  const Result result = link_.run(sql);
  std::vector<std::vector<std::string>> rows(PQntuples(result.get()));
  for (int row = 0; row < PQntuples(result.get()); ++row) {
    for (int i = 0; i < PQnfields(result.get()); ++i) {
      rows[row].emplace_back(PQgetvalue(result.get(), row, i));
    }
  }
  return rows;
}

std::vector<TableInfo> Connection::tables() {
  std::vector<TableInfo> found;
  for (const auto& row : catalog_rows(
           message("{} AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' ORDER BY 1, 2",
                   kTables))) {
    found.push_back(table_in(row));
  }
  return found;
}

std::optional<CatalogTable> Connection::look_up(const TableName& name) {
  const std::vector<std::string> parts = dialect().parts(name);
  const std::string place = parts.size() > 1 ? "n.nspname = " + literal(parts[parts.size() - 2])
                                             : "pg_catalog.pg_table_is_visible(c.oid)";
  const auto found =
      catalog_rows(message("{} AND c.relname = {} AND {}", kTables, literal(parts.back()), place));
  if (found.empty()) return std::nullopt;
  CatalogTable table{found[0][3], table_in(found[0])};

  // Greenplum and Redshift have the catalogues of old versions.
  const int version = PQserverVersion(link_.get());
  std::map<std::string, std::string> names_by_number;
  for (const auto& row : catalog_rows(message(
           "SELECT a.attname, CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE a.atttypid END, "
           "CASE t.typtype WHEN 'd' THEN t.typtypmod ELSE a.atttypmod END, "
           "pg_catalog.format_type(a.atttypid, a.atttypmod), a.attnotnull, {}, {}, "
           "pg_catalog.pg_get_expr(d.adbin, d.adrelid), a.attnum "
           "FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid "
           "LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum "
           "WHERE a.attrelid = {} AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum",
           version >= 100'000 ? "a.attidentity" : "''",
           version >= 120'000 ? "a.attgenerated" : "''", table.oid))) {
    const ServerType type{static_cast<unsigned>(parse_integer(row[1]).value_or(0)),
                          static_cast<int>(parse_integer(row[2]).value_or(-1))};
    ColumnType column = column_type(type, conventions());
    column.name = row[0];
    column.native_type = row[3];
    const ColumnInfo info{.name = row[0],
                          .field = field_of(column, address(), conventions()),
                          .nullable = row[4] != "t",
                          .generated = row[5] == "a" || !row[6].empty()};
    table.columns.push_back({info, type, !row[5].empty() || row[7].starts_with("nextval(")});
    table.info.columns.push_back(info);
    names_by_number[row[8]] = row[0];
  }
  for (const auto& row : catalog_rows(
           message("SELECT pg_catalog.array_to_string(conkey, ' ') FROM pg_catalog.pg_constraint "
                   "WHERE conrelid = {} AND contype = 'p'",
                   table.oid))) {
    for (const std::string& number : split(row[0], " ")) {
      table.info.primary_key.push_back(names_by_number[number]);
    }
  }
  return table;
}

std::optional<TableInfo> Connection::table(const TableName& name) {
  std::optional<CatalogTable> found = look_up(name);
  if (!found) return std::nullopt;
  return std::move(found->info);
}

// COPY skips rules and refuses row security. It also runs statement triggers once, and AFTER
// triggers and the checks of foreign keys at its end, when they would see later rows.
bool Connection::copy_equals_insert(const CatalogTable& table) {
  const int version = PQserverVersion(link_.get());
  if (is_redshift() || version < 90'000) return false;
  constexpr int kOnInsert = 4;
  return catalog_rows(
             message("WITH RECURSIVE family(id) AS (SELECT {}::oid UNION SELECT inhrelid "
                     "FROM pg_catalog.pg_inherits JOIN family ON inhparent = id) "
                     "SELECT 1 FROM pg_catalog.pg_class c JOIN family ON c.oid = id "
                     "WHERE relkind NOT IN ('r', 'p') OR relhasrules OR {} "
                     "OR EXISTS (SELECT 1 FROM pg_catalog.pg_trigger WHERE tgrelid = id "
                     "AND NOT tgisinternal AND tgtype & {} <> 0) "
                     "OR EXISTS (SELECT 1 FROM pg_catalog.pg_constraint WHERE conrelid = id "
                     "AND confrelid IN (SELECT id FROM family)) LIMIT 1",
                     table.oid, version >= 90'500 ? "relrowsecurity" : "false", kOnInsert))
      .empty();
}

std::vector<int64_t> Connection::sessions_blocking(int64_t session) {
  std::vector<int64_t> sessions;
  if (PQserverVersion(link_.get()) < 90'600) return sessions;
  for (const auto& row :
       catalog_rows(message("SELECT unnest(pg_catalog.pg_blocking_pids({}))", session))) {
    sessions.push_back(parse_integer(row[0]).value_or(0));
  }
  return sessions;
}

}  // namespace decant::db::postgres
