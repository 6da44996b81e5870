#include "state/horizon.h"

#include <algorithm>

#include "base/cancellation.h"

namespace decant::state {
namespace {

constexpr std::string_view kPrepared = "prepared";
constexpr std::chrono::milliseconds kLongestWait{1000};

std::vector<Value> first_column(db::Database& database, const std::string& sql) {
  std::vector<Value> values;
  const auto reader = database.query(sql);
  while (const std::optional<Batch> rows = reader->next()) {
    for (size_t row = 0; row < rows->rows(); ++row) values.push_back(rows->value(row, 0));
  }
  return values;
}

/// Nothing where the server will not tell.
std::optional<std::vector<std::string>> open_transactions(db::Database& database) {
  std::string sql;
  if (database.address().product == db::Product::PostgreSql) {
    // Anyone may read pg_locks, and it lists transactions that have not written yet. The join
    // leaves out other databases, and the server's own workers, which have no user.
    sql = message(
        "SELECT l.virtualxid FROM pg_locks l LEFT JOIN pg_stat_activity a ON a.pid = l.pid "
        "WHERE l.locktype = 'virtualxid' AND l.virtualxid = l.virtualtransaction "
        "AND l.pid <> pg_backend_pid() AND (a.pid IS NULL OR (a.datname = current_database() "
        "AND a.usesysid IS NOT NULL AND a.application_name <> '{}')) "
        "UNION ALL SELECT '{}' FROM pg_prepared_xacts WHERE database = current_database()",
        kReaderName, kPrepared);
  } else if (database.address().product == db::Product::MySql) {
    // A transaction's own id changes when it first writes.
    sql =
        "SELECT CONCAT(trx_mysql_thread_id, '/', DATE_FORMAT(trx_started, '%j%H%i%s')) "
        "FROM information_schema.innodb_trx WHERE trx_mysql_thread_id <> CONNECTION_ID() "
        "AND trx_autocommit_non_locking = 0 AND trx_is_read_only = 0";
  } else {
    return std::nullopt;
  }
  try {
    std::vector<std::string> names;
    for (const Value& name : first_column(database, sql)) names.push_back(name.text());
    return names;
  } catch (const Error& error) {
    if (error.code() == "connection") throw;
    return std::nullopt;
  }
}

Timestamp time_from(db::Database& database, const std::string& sql) {
  const Value value = first_column(database, sql).at(0);
  return value.type() == Type::Date ? Timestamp::from_millis(value.integer()) : value.timestamp();
}

}  // namespace

Timestamp source_clock(db::Database& database) {
  switch (database.address().product) {
    case db::Product::PostgreSql:
      return time_from(database,
                       "SELECT coalesce(CASE WHEN pg_is_in_recovery() THEN "
                       "pg_last_xact_replay_timestamp() END, clock_timestamp())");
    case db::Product::MySql:
      return time_from(database, "SELECT NOW(6)");
    default:
      return now();
  }
}

Horizon find_horizon(db::Database& database, bool wait, const std::stop_token& stop) {
  Horizon horizon{.clock = source_clock(database).seconds};
  const auto first = open_transactions(database);
  if (!first) return horizon;
  horizon.is_known = true;
  horizon.lingering = horizon.open = *first;
  // MySQL refreshes its list only after a tenth of a second in which nobody asked for it.
  const std::chrono::milliseconds pause(database.address().product == db::Product::MySql ? 125
                                                                                         : 20);
  for (auto waited = pause; wait && !horizon.lingering.empty() && waited <= kLongestWait;
       waited += pause) {
    sleep_unless_stopped(pause, stop);
    horizon.open = open_transactions(database).value_or(horizon.open);
    std::erase_if(horizon.lingering, [&](const std::string& name) {
      return std::ranges::find(horizon.open, name) == horizon.open.end();
    });
  }
  horizon.has_prepared = std::ranges::find(horizon.open, kPrepared) != horizon.open.end();
  return horizon;
}

bool is_assigned_in_order(db::Database& database, const std::optional<db::TableName>& table,
                          const Cursor& cursor) {
  if (database.address().product != db::Product::PostgreSql || !table) return false;
  // A sequence that caches hands out low numbers late, as do programs that take its numbers in
  // blocks. Clocks without a zone go back in autumn. A subscriber's values come from elsewhere.
  const auto literal = [&](const std::string& text) {
    return database.dialect().literal(Value::of_text(text), {});
  };
  const std::string sql = message(
      "SELECT 1 FROM pg_attribute a "
      "LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum "
      "WHERE a.attrelid = {0}::regclass AND a.attname = {1} AND NOT pg_is_in_recovery() "
      "AND EXISTS (SELECT FROM pg_class c WHERE c.oid = a.attrelid AND c.relkind IN ('r', 'p')) "
      "AND NOT EXISTS (SELECT FROM pg_subscription_rel r WHERE r.srrelid = a.attrelid) AND ("
      "(a.atttypid = 'timestamptz'::regtype AND pg_get_expr(d.adbin, d.adrelid) IN ('now()', "
      "'CURRENT_TIMESTAMP', 'clock_timestamp()', 'statement_timestamp()', "
      "'transaction_timestamp()')) "
      "OR EXISTS (SELECT FROM pg_depend p JOIN pg_sequence s ON s.seqrelid = p.objid "
      "WHERE p.classid = 'pg_class'::regclass AND p.refobjid = a.attrelid AND p.refobjsubid = "
      "a.attnum "
      "AND s.seqcache = 1 AND s.seqincrement = 1 AND NOT s.seqcycle))",
      literal(table->sql), literal(cursor.field().name));
  return !first_column(database, sql).empty();
}

bool has_uncommitted_rows(db::Database& database, const std::string& count_query) {
  if (database.address().product != db::Product::MySql) return false;
  database.execute("SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
  database.begin();
  const int64_t dirty = first_column(database, count_query).at(0).integer();
  database.rollback();
  return dirty > first_column(database, count_query).at(0).integer();
}

}  // namespace decant::state
