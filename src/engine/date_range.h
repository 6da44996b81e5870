#pragma once

#include "engine/log_table.h"
#include "sdk/logged_run.h"

namespace decant {

struct PlannedRange {
  DateRange range;
  /// The latest date among the dependencies, or without any the start of the run.
  Timestamp dependency_date;
};

/// The range of a run that has a log table. `last` is what `last_good_run` gave.
PlannedRange plan_date_range(const Scope& scope, const LogRecord& last, Timestamp started);

}  // namespace decant
