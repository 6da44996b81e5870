#include "db/mysql/connection.h"

namespace decant::db::mysql {
namespace {

constexpr std::string_view kTables =
    "SELECT t.table_schema, t.table_name, t.table_type, e.transactions "
    "FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = "
    "t.engine ";

TableInfo table_in(const std::vector<std::string>& row) {
  return {.schema = row[0],
          .name = row[1],
          .is_view = row[2].ends_with("VIEW"),
          .transactional = row[3] != "NO"};
}

}  // namespace

std::vector<TableInfo> Connection::tables() {
  const std::string_view wanted =
      address().database.empty()
          ? "NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"
          : "= DATABASE()";
  std::vector<TableInfo> found;
  for (const auto& row :
       texts(message("{} WHERE t.table_schema {} ORDER BY 1, 2", kTables, wanted))) {
    found.push_back(table_in(row));
  }
  return found;
}

std::optional<CatalogTable> Connection::look_up(const TableName& name) {
  const std::vector<std::string> parts = dialect().parts(name);
  const auto found = texts(message("{} WHERE t.table_schema = {} AND t.table_name = {}", kTables,
                                   parts.size() > 1 ? literal(parts.front()) : "DATABASE()",
                                   literal(parts.back())));
  // A temporary table is not in the information schema, but it shows its columns.
  CatalogTable table{found.empty() ? TableInfo{.name = parts.back()} : table_in(found.front())};
  std::vector<std::vector<std::string>> columns;
  try {
    columns = texts("SHOW COLUMNS FROM " + name.sql);
  } catch (const Error& error) {
    if (found.empty() && error.code() != "connection") return std::nullopt;
    throw;
  }
  for (const auto& row : columns) {
    const std::string& extra = row[5];
    table.info.columns.push_back(
        {.name = row[0],
         .field = field_of(column_type(row[0], row[1], *this), address(), conventions()),
         .nullable = row[2] == "YES",
         .generated = extra.find(" GENERATED") != std::string::npos});
    const ColumnInfo& column = table.info.columns.back();
    if (!column.nullable && !column.generated && row[4].empty()) table.needed.push_back(row[0]);
  }
  for (const auto& row : texts("SHOW KEYS FROM " + name.sql)) {
    if (row[2] == "PRIMARY") table.info.primary_key.push_back(row[4]);
  }
  return table;
}

std::optional<TableInfo> Connection::table(const TableName& name) {
  std::optional<CatalogTable> found = look_up(name);
  if (!found) return std::nullopt;
  return std::move(found->info);
}

std::vector<int64_t> Connection::sessions_blocking(int64_t session) {
  // Row locks on MySQL 8, the same on MariaDB and older servers, and locks on whole tables.
  constexpr std::string_view kQuestions[] = {
      "SELECT b.trx_mysql_thread_id FROM performance_schema.data_lock_waits w "
      "JOIN information_schema.innodb_trx b ON b.trx_id = w.blocking_engine_transaction_id "
      "JOIN performance_schema.threads r ON r.thread_id = w.requesting_thread_id "
      "WHERE r.processlist_id = ",
      "SELECT b.trx_mysql_thread_id FROM information_schema.innodb_lock_waits w "
      "JOIN information_schema.innodb_trx b ON b.trx_id = w.blocking_trx_id "
      "JOIN information_schema.innodb_trx r ON r.trx_id = w.requesting_trx_id "
      "WHERE r.trx_mysql_thread_id = ",
      "SELECT DISTINCT b.processlist_id FROM performance_schema.metadata_locks w "
      "JOIN performance_schema.metadata_locks g USING (object_type, object_schema, object_name) "
      "JOIN performance_schema.threads b ON b.thread_id = g.owner_thread_id "
      "JOIN performance_schema.threads r ON r.thread_id = w.owner_thread_id "
      "WHERE w.lock_status = 'PENDING' AND g.lock_status = 'GRANTED' "
      "AND b.thread_id <> r.thread_id AND r.processlist_id = "};
  std::vector<int64_t> sessions;
  for (const std::string_view question : kQuestions) {
    try {
      for (const auto& row : texts(message("{}{}", question, session))) {
        if (const auto id = parse_integer(row[0])) sessions.push_back(*id);
      }
    } catch (const Error& error) {
      // The server lacks that table, or the user the right to read it.
      if (error.code() == "connection") throw;
    }
  }
  return sessions;
}

}  // namespace decant::db::mysql
