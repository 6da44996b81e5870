#pragma once

#include <condition_variable>
#include <mutex>

#include "engine/plan.h"
#include "engine/run.h"
#include "engine/run_log.h"
#include "engine/surroundings.h"
#include "engine/waits.h"
#include "files/staging.h"
#include "values/calendar.h"

namespace decant {

/// One copy of a mapping, which has log tables, a batch number and a date range of its own.
struct IncludedRun {
  Surroundings surroundings;
  RunLog log;
};

/// What the step copies of one run of a transformation share.
struct RunState {
  const Launch& launch;
  Surroundings surroundings;
  Plan plan;
  Timestamp started = now();
  RunLog run_log;
  std::map<const Included*, IncludedRun> included;

  /// A failure stops the first two, and an interrupt all three.
  std::stop_source stop_sources;
  std::stop_source stop_main;
  std::stop_source stop_survivors;

  /// Guarded by the mutex. It comes before the files, since it may hold a lock on them.
  std::map<std::string, std::shared_ptr<void>> shared;
  files::Staging main_files;
  files::Staging surviving_files;
  EndedCopies ended;

  std::mutex mutex;
  std::condition_variable copy_ended;
  // The mutex guards these.
  size_t running_copies = 0;
  Result result;
  std::vector<std::string> not_undone;
  /// The step that ended the run without an error.
  std::string stopped_by;

  /// Last, so that its watchdog has ended before what `fail` uses is gone.
  std::unique_ptr<Transactions> transactions;

  /// Logs and counts the error, and stops every step but those that survive a failure.
  void fail(const Diagnostic& error);
  void stop_main_steps();
};

}  // namespace decant
