#include "engine/child_runs.h"

#include <mutex>
#include <utility>

#include "engine/job_run.h"
#include "engine/transformation_run.h"

namespace decant {
namespace {

constexpr int kDeepest = 100;
constexpr int kMostAtOnce = 1000;
constexpr const char* kFeeder = "rows of the calling step";

/// Counts a call while it runs. A calling step goes on with its next row after a failure, so
/// past a limit every call is refused until all have ended: two rows a run would make 2^100 runs.
class RunningCall {
 public:
  explicit RunningCall(int depth) {
    const std::scoped_lock lock(mutex_);
    if (depth >= kDeepest) excess_ = message("files call each other more than {} deep", kDeepest);
    if (running_ >= kMostAtOnce && excess_.empty()) {
      excess_ = message("steps are running more than {} files at once", with_commas(kMostAtOnce));
    }
    if (excess_.empty()) {
      ++running_;
      return;
    }
    const std::string excess = running_ == 0 ? std::exchange(excess_, {}) : excess_;
    throw Error("limit", "{}", excess).help("a file that runs itself needs a filter that ends it");
  }
  RunningCall(const RunningCall&) = delete;
  ~RunningCall() {
    const std::scoped_lock lock(mutex_);
    if (--running_ == 0) excess_.clear();
  }

 private:
  static inline std::mutex mutex_;
  static inline int running_ = 0;
  static inline std::string excess_;
};

StepType feeder_type(const ChildStreams& streams) {
  StepType type;
  type.source = true;
  type.set_options(declare_no_options);
  type.bind = [&streams](const void*, BindContext&) {
    return produce(nullptr, [&streams](StepContext& context) {
      while (const std::optional<Batch> batch = streams.next()) context.emit(*batch);
    });
  };
  return type;
}

}  // namespace

Launch ChildRuns::launch_of(const Child& child) const {
  return {.runtime = parent_.runtime,
          .variables = child.variables,
          .parameters = child.parameters,
          .arguments = child.arguments,
          .previous = child.previous,
          .log = child.log,
          .stop = step_.stop(),
          .caller = parent_.caller,
          .depth = parent_.depth + 1,
          .purpose = parent_.purpose,
          .is_run_by_step = true};
}

Result ChildRuns::run(const graph::Transformation& transformation, const Child& child,
                      const ChildStreams& streams) {
  const RunningCall call(parent_.depth);
  Launch launch = launch_of(child);
  std::mutex taking;
  if (streams.take) {
    launch.tap = [&](const std::string& step, const Batch& batch) {
      if (!equals_ignoring_case(step, streams.tapped_step)) return;
      const std::scoped_lock lock(taking);
      streams.take(batch);
    };
  }
  if (!streams.next) return run_transformation(transformation, launch);

  const PlannedTypes types = {{kFeeder, feeder_type(streams)}};
  launch.planned_types = &types;
  graph::Transformation fed = transformation;
  graph::Step& feeder = fed.steps.emplace_back();
  feeder.name = feeder.type = kFeeder;
  fed.hops.push_back({kFeeder, streams.fed_step});
  return run_transformation(fed, launch);
}

Result ChildRuns::run(const graph::Job& job, const Child& child) {
  const RunningCall call(parent_.depth);
  Launch launch = launch_of(child);
  return run_job(job, launch);
}

}  // namespace decant
