#pragma once

#include <optional>

#include "values/value.h"

namespace decant {

/// The time whose data a run should load: from where the last good run ended.
struct DateRange {
  /// Kettle's earliest date, for when no log table holds an earlier run.
  static constexpr Timestamp kBeginning = Timestamp::from_millis(-2'208'992'400'000);

  Timestamp start = kBeginning;
  Timestamp end;
};

/// What the log tables say of one run.
struct LoggedRun {
  /// Both are 0 without a log table.
  int64_t batch_id = 0;
  int64_t job_batch_id = 0;
  DateRange range;
  /// Of the outermost job, where a job runs this.
  std::optional<DateRange> job_range;
};

}  // namespace decant
