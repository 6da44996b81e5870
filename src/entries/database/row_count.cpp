#include <algorithm>

#include "base/cancellation.h"
#include "db/rows/row_statements.h"
#include "entries/order_test.h"
#include "options/switched_text.h"
#include "sdk/entry.h"
#include "sdk/unset_variables.h"
#include "sdk/whole_number.h"

namespace decant {
namespace {

constexpr Choice kTests[] = {{OrderTest::Equal, "=", "rows_count_equal"},
                             {OrderTest::Different, "<>", "rows_count_different"},
                             {OrderTest::Less, "<", "rows_count_smaller"},
                             {OrderTest::AtMost, "<=", "rows_count_smaller_equal"},
                             {OrderTest::Greater, ">", "rows_count_greater"},
                             {OrderTest::AtLeast, ">=", "rows_count_greater_equal"}};

struct RowCountOptions {
  Text table;
  Text connection;
  Text schema;
  Text sql;
  bool variables = true;
  OrderTest test = OrderTest::Greater;
  Text count = "0";
  bool add_rows = false;
  bool clear_rows = false;
};

struct WaitOptions : RowCountOptions {
  Text timeout = "0";
  Text interval = "60";
  bool succeed_on_timeout = false;
};

void declare_count(RowCountOptions& count, Options& options) {
  options.text(count.table, "table").xml("tablename").role(Role::Table).help("The table to count.");
  options.text(count.connection, "connection")
      .role(Role::Connection)
      .required()
      .help("A connection's name, or a URL.");
  options.text(count.schema, "schema").xml("schemaname").role(Role::Schema).help("Its schema.");
  options.custom("sql", switched_text(count.sql.raw, "is_custom_sql", "custom_sql"))
      .xml("")
      .role(Role::Sql)
      .help("A query whose rows are counted instead.");
  options.flag(count.variables, "variables").xml("is_usevars").help("Replaces its variables.");
  options.choice(count.test, "test", kTests)
      .xml("success_condition")
      .absent("rows_count_equal")
      .forgiving()
      .help("How the number of rows must compare.");
  options.flag(count.add_rows, "add_rows")
      .xml("add_rows_result")
      .help("Adds the query's rows to the result.");
  options.flag(count.clear_rows, "clear_rows")
      .xml("clear_result_rows")
      .help("With a query, first drops the rows that the result has.");
  options.passes_over("is_custom_sql|custom_sql");
  options.after_kettle([&count](const Node& entry) {
    if (entry.flag_at("is_custom_sql") && count.sql.empty()) {
      throw Error("missing_option", "the entry has no query");
    }
  });
}

void declare_check(RowCountOptions& count, Options& options) {
  declare_count(count, options);
  options.text(count.count, "count").xml("limit").absent("0").help("The number to compare with.");
}

void declare_wait(WaitOptions& wait, Options& options) {
  declare_count(wait, options);
  options.text(wait.count, "count")
      .xml("rows_count_value")
      .absent("0")
      .help("The number to compare with.");
  options.text(wait.timeout, "timeout")
      .xml("maximum_timeout")
      .absent("0")
      .help("The most seconds to wait; 0 for no end.");
  options.text(wait.interval, "interval")
      .xml("check_cycle_time")
      .absent("60")
      .help("The seconds between two counts.");
  options.flag(wait.succeed_on_timeout, "succeed_on_timeout")
      .xml("success_on_timeout")
      .help("Succeeds when the time is up, too.");
}

bool passes(const RowCountOptions& options, int64_t rows, const Scope& scope) {
  return compares(rows, options.test, whole_number(options.count, 0, "the count", scope));
}

/// Appends the query's rows to `kept`, if they are to be added.
int64_t count_rows(const RowCountOptions& options, db::Database& database, const Scope& scope,
                   std::vector<Batch>& kept) {
  if (options.sql.empty()) {
    const db::TableName table =
        database.dialect().table(scope.resolve(options.schema), scope.resolve(options.table));
    const auto reader = database.query("SELECT COUNT(*) FROM " + table.sql);
    return db::first_value(*reader, Type::Integer, scope.conventions()).integer();
  }
  const auto reader = database.query(options.variables ? resolve_every_variable(options.sql, scope)
                                                       : options.sql.raw);
  int64_t rows = 0;
  while (std::optional<Batch> batch = reader->next()) {
    rows += static_cast<int64_t>(batch->rows());
    if (options.add_rows) kept.push_back(std::move(*batch));
  }
  return rows;
}

template <typename Struct>
std::vector<Call> check(const Struct& options, const Scope& scope) {
  if (options.sql.empty() && options.table.empty()) {
    throw Error("missing_option", "the entry needs a table or a query");
  }
  scope.address(options.connection);
  return {};
}

void run_check(const RowCountOptions& options, EntryContext& context, Result& result) {
  check(options, context);
  if (options.clear_rows && !options.sql.empty()) result.rows.clear();
  const int64_t rows =
      count_rows(options, *context.connect(options.connection), context, result.rows);
  result.counts.read = rows;
  result.success = passes(options, rows, context);
  const bool counts_as_error =
      context.variables().is_on("KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES");
  result.errors = !result.success && counts_as_error ? 1 : 0;
}

/// A table that is not there yet is something to wait for, so a failure is only logged.
bool is_ready(const WaitOptions& options, EntryContext& context, Result& result) {
  std::vector<Batch> rows;
  int64_t count = 0;
  try {
    count = count_rows(options, *context.connect(options.connection), context, rows);
  } catch (const Error& error) {
    context.log().warn(message("Cannot count the rows: {}", error.what()));
    return false;
  }
  if (!passes(options, count, context)) return false;
  result.rows.insert(result.rows.end(), rows.begin(), rows.end());
  return true;
}

void run_wait(const WaitOptions& options, EntryContext& context, Result& result) {
  using Clock = std::chrono::steady_clock;
  using std::chrono::seconds;
  constexpr int64_t kUsualInterval = 60;
  constexpr int64_t kLongest = 1'000'000'000;
  check(options, context);
  if (options.clear_rows && !options.sql.empty()) result.rows.clear();
  context.connect(options.connection);
  const int64_t timeout = whole_number(options.timeout, 0, "the timeout", context);
  const int64_t interval = whole_number(options.interval, kUsualInterval, "the interval", context);
  const seconds pause(interval < 1 ? kUsualInterval : std::min(interval, kLongest));
  const Clock::time_point end =
      Clock::now() + seconds(timeout > 0 ? std::min(timeout, kLongest) : kLongest);
  while (!is_ready(options, context, result)) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now());
    if (left.count() <= 0 && options.succeed_on_timeout) break;
    if (left.count() <= 0)
      throw Error("timeout", "the rows did not come within {}", counted(timeout, "second"));
    sleep_unless_stopped(std::min<std::chrono::milliseconds>(pause, left), context.stop());
  }
  result.success = true;
}

void describe_check(EntrySpec<RowCountOptions>& entry) {
  entry.name = "check_row_count";
  entry.kettle = "EVAL_TABLE_CONTENT";
  entry.family = "Jobs";
  entry.summary = "Succeeds if a table or a query has the right number of rows.";
  entry.example = "- check_row_count: {connection: dw, table: staged_orders, test: '>', count: 0}";
  entry.implement(declare_check, run_check);
  entry.checked_by(check<RowCountOptions>);
}

void describe_wait(EntrySpec<WaitOptions>& entry) {
  entry.name = "wait_for_rows";
  entry.kettle = "WAIT_FOR_SQL";
  entry.family = "Jobs";
  entry.summary = "Waits until a table or a query has the right number of rows.";
  entry.example = "- wait_for_rows: {connection: dw, table: staged_orders, timeout: 3600}";
  entry.implement(declare_wait, run_wait);
  entry.checked_by(check<WaitOptions>);
}

const bool registered = register_entry(describe_check) && register_entry(describe_wait);

}  // namespace
}  // namespace decant
