#pragma once

#include "cluster/jobs.h"
#include "cluster/stage_plan.h"

namespace decant::cluster {

/// The rows of a hop.
struct HopRows {
  Dataset dataset;
  /// For a step that shuffles by key: the tasks that it takes, and the rows that it read before
  /// they were made fewer.
  size_t buckets = 1;
  uint64_t read = 0;
};

/// What a stage needs from its run.
struct StageContext {
  const Plan& plan;
  const StagePlan& stages;
  Jobs& jobs;
  bool taps = false;
  /// For each of the stage's steps, the driver's side of it.
  std::map<size_t, StepContext*> steps;
  /// For each hop that leads into the stage.
  std::map<size_t, HopRows> inputs;
};

struct StageOutput {
  /// For each hop that leads out of the stage.
  std::map<size_t, HopRows> hops;
  /// For each step, if the run has a tap.
  std::map<size_t, Dataset> tapped;
};

/// Runs the jobs of one stage. Its steps' counts, warnings and files go to their contexts.
StageOutput run_stage(const std::vector<size_t>& steps, const StageContext& context);

/// Makes rows that the driver sent ready for a step that shuffles by key.
HopRows route_by_key(const Dataset& rows, size_t hop, const Plan& plan, const StagePlan& stages,
                     Jobs& jobs);

}  // namespace decant::cluster
