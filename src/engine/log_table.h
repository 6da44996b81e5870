#pragma once

#include <map>

#include "db/rows/table.h"
#include "graph/logging.h"
#include "sdk/scope.h"

namespace decant {

/// The values of a log table's row, by the identifiers of its fields.
using LogRecord = std::map<std::string, Value, std::less<>>;

/// One of a document's log tables, as the file and Kettle's variables have it together.
struct LogTableSettings {
  LogTableSettings(const Scope& scope, graph::LogTable::Kind kind);

  /// Null for one that is off.
  const graph::LogTable::Field* field(std::string_view id) const;
  bool is_same_table(const LogTableSettings& other) const;

  /// Nothing when no table is named.
  std::optional<db::Address> address;
  std::string schema;
  std::string table;
  std::vector<graph::LogTable::Field> fields;
  int64_t interval_seconds = 0;
  int64_t most_lines = 0;
  double keep_days = 0;
  Conventions conventions;
};

/// A connection of its own to a log table, where each call commits.
class OpenLogTable {
 public:
  OpenLogTable(const LogTableSettings& settings, std::stop_token stop, bool read_only);

  /// One more than the highest in the field.
  int64_t next_number(std::string_view id);
  /// Inserts a record under the next number, which no other run can take meanwhile.
  int64_t insert_numbered(LogRecord record, const std::string& id);
  void insert(const std::vector<LogRecord>& records);
  /// Rewrites the row that has the record's value in this field.
  void update(const LogRecord& record, std::string_view key);
  /// ENDDATE and DEPDATE of the last run of this name that ended well, as far as it has them.
  LogRecord last_good_run(std::string_view name_id, const std::string& name);
  void drop_old_records();

 private:
  std::string column(std::string_view id) const;
  Batch rows_of(const std::vector<LogRecord>& records) const;
  void insert_rows(const std::vector<LogRecord>& records);

  const LogTableSettings& settings_;
  std::unique_ptr<db::Database> database_;
  db::Table table_;
};

/// A decimal number from a setting; 0 when it is none.
double setting_number(std::string_view text);

}  // namespace decant
