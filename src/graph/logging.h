#pragma once

#include <string>
#include <vector>

#include "base/variables.h"

namespace decant::graph {

/// A table in which runs are recorded.
struct LogTable {
  /// What it has a row for.
  enum class Kind { Transformation, Job, Step, Entry, Channel, Performance, Metrics };

  /// A field that is not as `default_log_fields` has it.
  struct Field {
    std::string id;
    std::string column;
    bool enabled = true;
    /// For a count of rows in a transformation's record: the step that is counted.
    std::string step;
  };

  Kind kind = Kind::Transformation;
  Text connection;
  Text schema;
  Text table;
  Text interval;
  Text most_lines;
  Text keep_days;
  std::vector<Field> fields;

  /// Every field of its kind, in Kettle's order.
  std::vector<Field> all_fields() const;
};

/// A column whose latest date bears on a run's date range. Both names are SQL.
struct DateColumn {
  Text connection;
  std::string table;
  std::string column;
};

/// How a transformation or job records its runs.
struct Logging {
  std::vector<LogTable> tables;
  /// The date range ends at this column's latest date, moved by some seconds.
  DateColumn range_end;
  std::string range_end_offset;
  std::string longest_range;
  /// A new date in any of these starts the range from the beginning.
  std::vector<DateColumn> dependencies;
  /// A job's batch number is known to what it runs.
  bool passes_batch_id = false;
  /// The counts of the steps are sampled for the performance table, every so many milliseconds.
  bool samples_steps = false;
  int sample_millis = 1000;
};

std::vector<LogTable::Field> default_log_fields(LogTable::Kind kind);

}  // namespace decant::graph
