#include "engine/log_table.h"

#include <algorithm>

#include "db/rows/key_lookup.h"
#include "db/rows/row_statements.h"
#include "graph/document.h"
#include "values/calendar.h"
#include "values/conversion.h"
#include "values/decimal.h"

namespace decant {
namespace {

using graph::LogTable;

/// By LogTable::Kind, as in KETTLE_TRANS_LOG_TABLE.
constexpr const char* kVariableWords[] = {
    "TRANS", "JOB", "STEP", "JOBENTRY", "CHANNEL", "TRANS_PERFORMANCE", "METRICS"};

/// Other runs wait for it until this connection commits or closes. Readers do not.
std::string lock_statement(const db::Database& database, const db::TableName& table) {
  switch (database.address().product) {
    case db::Product::PostgreSql:
    case db::Product::Oracle:
      return message("LOCK TABLE {} IN EXCLUSIVE MODE", table.sql);
    case db::Product::Redshift:
      return "LOCK " + table.sql;
    case db::Product::MySql:
      return "SELECT GET_LOCK('decant batch id', 3600)";
    case db::Product::SqlServer:
      return message("SELECT TOP 1 1 FROM {} WITH (TABLOCKX, HOLDLOCK)", table.sql);
    default:
      return {};
  }
}

}  // namespace

double setting_number(std::string_view text) {
  const std::optional<Decimal> number = Decimal::parse(trim(text));
  return number ? number->to_number() : 0;
}

LogTableSettings::LogTableSettings(const Scope& scope, LogTable::Kind kind)
    : conventions(scope.conventions()) {
  const std::vector<LogTable>& tables = scope.document().logging.tables;
  const auto found = std::ranges::find(tables, kind, &LogTable::kind);
  const LogTable own = found != tables.end() ? *found : LogTable{.kind = kind};
  const auto or_variable = [&](const Text& text, const std::string& name) {
    std::string value = scope.resolve(text);
    if (!value.empty() || !conventions.kettle) return value;
    return scope.resolve(scope.variables().get(name).value_or(""));
  };
  const std::string prefix = message("KETTLE_{}_LOG_", kVariableWords[static_cast<size_t>(kind)]);
  const std::string connection = or_variable(own.connection, prefix + "DB");
  schema = or_variable(own.schema, prefix + "SCHEMA");
  table = or_variable(own.table, prefix + "TABLE");
  fields = own.all_fields();
  interval_seconds = parse_integer(scope.resolve(own.interval)).value_or(0);
  most_lines = parse_integer(or_variable(own.most_lines, "KETTLE_LOG_SIZE_LIMIT")).value_or(0);
  keep_days = setting_number(scope.resolve(own.keep_days));
  if (connection.empty() || table.empty()) return;
  try {
    address = scope.address(connection);
  } catch (const Error& error) {
    if (error.code() != "unknown_connection" || !conventions.kettle) throw;
    // Kettle passes over such a table without a word.
    scope.log().warn(message("Nothing is written to log table {}: {}", table, error.what()));
  }
}

const LogTable::Field* LogTableSettings::field(std::string_view id) const {
  const auto found = std::ranges::find(fields, id, &LogTable::Field::id);
  return found != fields.end() && found->enabled ? &*found : nullptr;
}

bool LogTableSettings::is_same_table(const LogTableSettings& other) const {
  return address && other.address && address->session_key() == other.address->session_key() &&
         schema == other.schema && table == other.table;
}

OpenLogTable::OpenLogTable(const LogTableSettings& settings, std::stop_token stop, bool read_only)
    : settings_(settings),
      database_(db::connect(
          *settings.address,
          {.conventions = settings.conventions, .stop = std::move(stop), .read_only = read_only})),
      table_(*database_, database_->dialect(),
             database_->dialect().table(settings.schema, settings.table)) {}

std::string OpenLogTable::column(std::string_view id) const {
  return table_.column(settings_.field(id)->column);
}

int64_t OpenLogTable::next_number(std::string_view id) {
  const Value highest = db::first_value(
      *database_->query(message("SELECT MAX({}) FROM {}", column(id), table_.name().sql)),
      Type::Integer, settings_.conventions);
  // Kettle holds its place with a row numbered -1, and so starts at 0.
  if (highest.is_null()) return settings_.conventions.kettle ? 0 : 1;
  return highest.integer() + 1;
}

int64_t OpenLogTable::insert_numbered(LogRecord record, const std::string& id) {
  database_->begin();
  const std::string lock = lock_statement(*database_, table_.name());
  if (!lock.empty()) database_->execute(lock);
  const int64_t number = next_number(id);
  record[id] = Value::of_integer(number);
  insert_rows({record});
  database_->commit();
  return number;
}

void OpenLogTable::insert(const std::vector<LogRecord>& records) {
  if (records.empty()) return;
  database_->begin();
  insert_rows(records);
  database_->commit();
}

/// Each field is named for its column, as SQL spells it.
Batch OpenLogTable::rows_of(const std::vector<LogRecord>& records) const {
  std::vector<Field> fields;
  std::vector<Column> columns;
  for (const LogTable::Field& field : settings_.fields) {
    if (!field.enabled || !records.front().contains(field.id)) continue;
    ColumnBuilder values(records.front().at(field.id).type());
    for (const LogRecord& record : records) values.append(record.at(field.id));
    Field& added = fields.emplace_back(Field{column(field.id), values.type()});
    columns.push_back(values.finish());
    // Kettle's versions have made the column for an entry's result in three ways.
    const db::ColumnInfo* stored = table_.column_info(added.name);
    if (added.type == Type::Boolean && stored != nullptr && stored->field.type == Type::String) {
      added.format.length = stored->field.format.length;
      columns.back() = TextPrinter(added, {}).print(columns.back());
      added.type = Type::String;
    }
  }
  return {share(Schema(std::move(fields))), std::move(columns), records.size()};
}

void OpenLogTable::insert_rows(const std::vector<LogRecord>& records) {
  const Batch rows = rows_of(records);
  db::FieldColumns columns;
  for (const Field& field : *rows.schema()) columns.add(field.name, columns.size(), *rows.schema());
  db::RowInsert(*database_, table_.name(), std::move(columns)).run(rows);
}

void OpenLogTable::update(const LogRecord& record, std::string_view key) {
  const Batch row = rows_of({record});
  const Schema& fields = *row.schema();
  const size_t key_index = fields.index(column(key));
  db::FieldColumns set;
  for (size_t index = 0; index < fields.size(); ++index) {
    if (index != key_index) set.add(fields[index].name, index, fields);
  }
  if (set.size() == 0) return;
  const db::Key by_key{.column = settings_.field(key)->column, .field = key_index};
  db::RowChange(*database_, table_, set, {table_, {by_key}, fields, settings_.conventions})
      .run(row);
}

LogRecord OpenLogTable::last_good_run(std::string_view name_id, const std::string& name) {
  const std::string_view tested[] = {name_id, "STATUS", "ERRORS"};
  const Value wanted[] = {Value::of_text(name), Value::of_text("end"), Value::of_integer(0)};
  std::vector<db::Key> keys;
  std::vector<Field> fields;
  for (const std::string_view id : tested) {
    if (settings_.field(id) == nullptr || settings_.field("ENDDATE") == nullptr) return {};
    keys.push_back({.column = settings_.field(id)->column, .field = fields.size()});
    fields.push_back({std::string(id), wanted[fields.size()].type()});
  }
  std::vector<std::string> ids = {"ENDDATE"};
  std::vector<std::string> columns = {column("ENDDATE")};
  if (settings_.field("DEPDATE") != nullptr) columns.push_back(column(ids.emplace_back("DEPDATE")));
  std::string order = column("ENDDATE") + " DESC";
  if (settings_.field("LOGDATE") != nullptr) order = column("LOGDATE") + " DESC, " + order;

  const Batch row = Batch::of_row(share(Schema(std::move(fields))), wanted);
  db::KeyLookup lookup(*database_, table_, {table_, keys, *row.schema(), settings_.conventions},
                       columns, order, false, settings_.conventions);
  const Batch found = lookup.find(row).rows;
  LogRecord dates;
  for (size_t index = 0; index < ids.size() && !found.empty(); ++index) {
    const Value date = Converter(found.field(index), Type::Date, settings_.conventions)
                           .convert(found.value(0, index));
    if (!date.is_null()) dates[ids[index]] = date;
  }
  return dates;
}

void OpenLogTable::drop_old_records() {
  const LogTable::Field* date = settings_.field("LOGDATE");
  if (date == nullptr) date = settings_.field("LOG_DATE");
  if (settings_.keep_days <= 0 || date == nullptr) return;
  constexpr double kMostDays = 365'000;
  const auto kept =
      static_cast<int64_t>(std::min(settings_.keep_days, kMostDays) * kSecondsPerDay * 1000);
  const Value oldest = Value::of_integer(now().millis() - kept, Type::Date);
  const Batch row = Batch::of_row(share(Schema({{date->id, Type::Date}})), {&oldest, 1});
  const db::Key older{date->column, db::KeyTest::Less};
  db::RowChange(*database_, table_, {}, {table_, {older}, *row.schema(), settings_.conventions})
      .run(row);
}

}  // namespace decant
