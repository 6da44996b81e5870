#pragma once

#include "sqoop/tool.h"
#include "state/metastore.h"

// Sqoop's jobs in decant's metastore. Whoever saves, runs or resets one must hold it.

namespace decant::sqoop {

/// Throws "unknown_job", and says how to bring it over if Sqoop's own metastore has it.
state::SavedJob find_job(state::Metastore& metastore, const std::string& name);
/// The same for one that is a Sqoop job.
CommandLine find_line(state::Metastore& metastore, const std::string& name);

/// In place of any job of that name.
void save_job(state::Metastore& metastore, const std::string& name, const CommandLine& line);

/// Runs it, enters the run in its history, and keeps the new last value but no other override.
void run_job(state::Metastore& metastore, const std::string& name, const Words& overrides,
             const Session& session);

/// The next run reads the rows above `value`, or with "start" all of them. Returns a sentence on
/// what that means. A dry run only says it.
std::string reset_job(state::Metastore& metastore, const std::string& name,
                      const std::string& value, const Words& overrides, const Session& session,
                      bool dry_run);

/// Nothing unless it is incremental.
std::optional<state::MirroredPosition> position_of(const CommandLine& line);

}  // namespace decant::sqoop
