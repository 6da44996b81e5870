#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

#include "base/log.h"
#include "base/memory_budget.h"
#include "engine/plan.h"
#include "graph/project.h"
#include "sdk/step_context.h"
#include "sdk/transactions.h"

namespace decant {

enum class Status { Running, Finished, Failed, Stopped };
std::string_view status_name(Status status);

/// How one step, with all its copies, or one run of a job entry is doing.
struct Progress {
  std::string name;
  std::string type;
  Status status = Status::Running;
  Counts counts;
  double seconds = 0;
  /// The part of them that a step's first copy spent waiting for the steps beside it.
  double waited_seconds = 0;
};

/// Sees the rows that a step writes, each once. Steps call it from their own threads.
using RowTap = std::function<void(const std::string& step, const Batch& batch)>;

/// Follows a run from outside. Any thread may call it; `depth` is 0 for the file that was named.
class Observer {
 public:
  virtual ~Observer() = default;
  /// A few times a second while a transformation runs, and once with its final status.
  virtual void transformation(const std::string& /*name*/, int /*depth*/, Status /*status*/,
                              const std::vector<Progress>& /*steps*/) {}
  /// When a job entry starts and when it ends.
  virtual void entry(const std::string& /*job*/, int /*depth*/, const Progress& /*entry*/) {}
  /// For each error, which is also logged.
  virtual void failure(const Diagnostic& /*diagnostic*/) {}
};

class Spreader;

/// What everything that one command runs has in common.
struct Runtime {
  Runtime(graph::Project project, size_t memory_bytes)
      : project(std::move(project)), memory(memory_bytes) {}

  graph::Project project;
  MemoryBudget memory;
  size_t batch_rows = 8192;
  CommitMode commit = CommitMode::AtEnd;
  Observer* observer = nullptr;
  /// Off where the observer shows the steps' counts itself.
  bool log_counts = true;
  /// Null on one machine.
  std::shared_ptr<Spreader> spreader;
};

/// The job that runs a transformation or another job.
class Caller {
 public:
  virtual ~Caller() = default;
  /// For a Set Variables step. Throws when no job stands where the scope points.
  virtual void set_variable(const std::string& name, const std::string& value,
                            VariableScope scope) = 0;
  /// Of the outermost job.
  virtual Timestamp started() const = 0;
  /// Whether this job, or one that runs it, was read from the file.
  virtual bool is_running(const std::string& file) const = 0;
};

struct LogParent;

/// What one run of a transformation or job starts from.
struct Launch {
  Runtime& runtime;
  /// Inherited from the project or the calling job.
  Variables variables;
  /// Values for the parameters that the document declares.
  Variables::Map parameters;
  std::vector<std::string> arguments;
  Result previous;
  Log log;
  std::stop_token stop;
  Caller* caller = nullptr;
  int depth = 0;
  RowTap tap;
  Purpose purpose = Purpose::Run;
  LogParent* log_parent = nullptr;
  /// In a trial, sees what would be published, in place of publishing it.
  std::function<void(Transactions&, const std::vector<files::Staging*>&)> on_rehearsed;
  /// For a graph that a planner made: step types of its own, by name, and where its errors go.
  const PlannedTypes* planned_types = nullptr;
  std::function<void(const Diagnostic&)> on_failure;
  /// Sees the rows that go to error hops.
  RowTap rejected_tap;
  /// A step runs it, perhaps once for each row, so it is not worth the tasks of a cluster.
  bool is_run_by_step = false;
  /// In a task of a cluster: the steps to run, in place of the document's.
  const Plan* plan = nullptr;
};

}  // namespace decant
