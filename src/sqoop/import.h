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

using KeepOutcome = std::function<void(const ImportOutcome&)>;

/// Runs an `import`. An incremental one goes on from the position beside its folder if --last-value
/// is what the last run printed, and otherwise starts from that value.
///
/// A saved job gives its name, and its stored value as the line's --last-value. The lines that say
/// what to pass next time are then left out. It stores the new value in `keep`: until that has
/// returned, the old one too goes on from the position.
ImportOutcome run_import(const CommandLine& line, const Session& session,
                         const std::string& job = "", const KeepOutcome& keep = nullptr);

/// The copy that an `import` would run, for `copy::current_position` and `copy::reset_position`. It
/// changes nothing. Its table's `last_value` is the line's, in the form that a reset takes. After a
/// reset, a run with the line's --last-value goes on from there.
copy::CopyPlan plan_import(const CommandLine& line, const Session& session);

}  // namespace decant::sqoop
