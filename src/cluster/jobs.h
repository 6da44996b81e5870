#pragma once

#include <mutex>

#include "cluster/scheduler.h"
#include "cluster/stage.h"
#include "sdk/portions.h"
#include "spill/spill_file.h"

namespace decant::cluster {

/// Rows that a cluster holds. Its partitions, one after another, are in the order that one machine
/// would have given them.
struct Dataset {
  Scheduler::Id id = 0;
  size_t channel = 0;
  /// As FrameCodec spells them.
  std::string fields;
  uint64_t bytes = 0;
  /// For each partition, the rows in each of its buckets.
  std::vector<std::vector<uint64_t>> rows;
  /// Set where the driver sent them.
  std::vector<Scheduler::Id> pieces;

  uint64_t total_rows() const;
};

/// The rows that each task of a stage gets.
struct View {
  Scheduler::Id id = 0;
  /// For each task, those of each input.
  std::vector<std::vector<uint64_t>> rows;
};

struct JobResult {
  Scheduler::Id id = 0;
  /// For each task. One that had no rows to read did not run.
  std::vector<std::optional<TaskReport>> reports;

  /// What a step of the stage put on its channel.
  Dataset dataset(size_t step) const;
};

/// The cluster's work for one transformation or one table. What that made is dropped with this.
/// Any thread may use it.
class Jobs {
 public:
  Jobs(Scheduler& scheduler, const Settings& settings, TaskSurroundings around,
       Conventions conventions, std::stop_token stop);
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs() { scheduler_.release(made_); }

  const Conventions& conventions() const { return conventions_; }
  Portions portions() { return {settings_.partitions, scheduler_.cores(stop_)}; }

  /// Sends rows of the driver's to the cluster. `bytes` is their size.
  Dataset upload(SpillFile& batches, uint64_t rows, uint64_t bytes, const SchemaPtr& fields);
  /// Brings back rows that were routed in pieces. The last batch is empty, and has their fields.
  void fetch(const Dataset& dataset, const std::function<void(const Batch&)>& receive);

  /// Each partition is a task.
  View in_place(const Dataset& dataset);
  /// Each bucket is a task.
  View by_bucket(const std::vector<Dataset>& datasets, size_t buckets);

  struct Work {
    Stage stage;
    /// A task for each part, or else for each of the view's.
    std::vector<std::string> parts;
    View view;
    /// Inputs that every task gets whole.
    std::vector<Dataset> sides;
    /// Sees the report of each task that succeeds.
    std::function<void(const TaskReport&)> follow;
  };
  /// Throws the error of the first task that has one.
  JobResult run(Work work);

 private:
  Scheduler::Id keep(Scheduler::Id id);

  Scheduler& scheduler_;
  const Settings& settings_;
  TaskSurroundings around_;
  Conventions conventions_;
  std::stop_token stop_;
  std::mutex mutex_;
  std::vector<Scheduler::Id> made_;
};

/// What a task takes over from this process, whatever it runs.
TaskSurroundings surroundings_for_tasks(const Settings& settings);

}  // namespace decant::cluster
