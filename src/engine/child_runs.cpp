#include "engine/child_runs.h"

#include <mutex>

#include "engine/job_run.h"
#include "engine/transformation_run.h"

namespace decant {
namespace {

constexpr int kDeepest = 100;
constexpr const char* kFeeder = "rows of the calling step";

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
  if (parent_.depth >= kDeepest) {
    throw Error("limit", "files call each other more than {} deep", kDeepest)
        .help("a file that runs itself needs a filter that ends it");
  }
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
  Launch launch = launch_of(child);
  return run_job(job, launch);
}

}  // namespace decant
