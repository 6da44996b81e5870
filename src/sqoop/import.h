#pragma once

#include "copy/copy_run.h"
#include "sqoop/tool.h"

namespace decant::sqoop {

struct ImportOutcome {
  uint64_t rows = 0;
  /// What to give as --last-value next time, as Sqoop prints it. Empty if the import is not
  /// incremental, or has no such value yet.
  std::string last_value;
};

/// Throws for flags that do not go together, without connecting. For `import-all-tables` too.
void check_import(const CommandLine& line);

/// Runs an `import`. An incremental one goes on from the position beside its folder if --last-value
/// is what the last run printed or was itself given, and otherwise starts from that value.
///
/// A saved job gives its name, and its stored value as the line's --last-value. The lines that say
/// what to pass next time are then left out; "Updated data for job" is the caller's to log.
ImportOutcome run_import(const CommandLine& line, const Session& session,
                         const std::string& job = "");

/// The copy that an `import` would run, for `copy::current_position` and `copy::reset_position`. It
/// changes nothing. A reset holds until a run with the line's --last-value has used it.
copy::CopyPlan plan_import(const CommandLine& line, const Session& session);

}  // namespace decant::sqoop
