#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "cluster/settings.h"

namespace decant::cluster {

/// What runs tasks and keeps their frames: Spark, or this process in its place. Any thread may use
/// it. A stop throws Cancelled.
class Scheduler {
 public:
  /// Names a piece, a dataset or a view. None is 0.
  using Id = int64_t;

  /// One channel of a dataset.
  struct Source {
    Id dataset = 0;
    size_t channel = 0;
    /// For each partition, the task that gets its bucket 0; further buckets go to the tasks after
    /// that. Without any, each partition is a task.
    std::vector<size_t> bases;
  };

  struct Job {
    std::string title;
    std::string stage;
    /// An empty one is left out.
    std::vector<std::string> tasks;
    Id view = 0;
    /// The pieces of each input that every task gets whole. The view's inputs come after these.
    std::vector<std::vector<Id>> sides;
  };
  /// Gets the report of the one attempt that counts. False ends the job.
  using Follower = std::function<bool(size_t task, const std::string& report)>;

  virtual ~Scheduler() = default;

  virtual std::string application() const = 0;
  virtual size_t cores(const std::stop_token& stop) = 0;
  /// Makes a piece of some frames.
  virtual Id upload(std::vector<std::string> frames, const std::stop_token& stop) = 0;
  /// Makes a dataset with a partition for each piece.
  virtual Id gather(std::vector<Id> pieces, const std::stop_token& stop) = 0;
  /// A task sees its frames by source, then by partition, then as they were written.
  virtual Id view(std::vector<Source> sources, size_t tasks, const std::stop_token& stop) = 0;
  /// Makes a dataset with a partition for each task.
  virtual Id run(Job job, const Follower& follow, const std::stop_token& stop) = 0;
  /// The frames that one task of a view would see.
  virtual std::vector<std::string> fetch(Id view, size_t task, const std::stop_token& stop) = 0;
  virtual void release(std::vector<Id> made) noexcept = 0;
};

/// Starts a Spark application.
std::unique_ptr<Scheduler> spark_scheduler(const Settings& settings, const Log& log,
                                           const std::stop_token& stop);
/// Runs the tasks here, one after another.
std::unique_ptr<Scheduler> local_scheduler();

}  // namespace decant::cluster
