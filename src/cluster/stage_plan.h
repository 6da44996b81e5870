#pragma once

#include "cluster/settings.h"
#include "engine/plan.h"
#include "sdk/partitioning.h"

namespace decant::cluster {

/// Where each step of a transformation runs.
struct StagePlan {
  /// For each step of the plan. One that the driver runs says why.
  std::vector<Partitioning> steps;
  /// The steps of each stage. The first reads a source or what others gave, and each of the rest
  /// takes its rows from an earlier one in the same task.
  std::vector<std::vector<size_t>> stages;

  bool in_tasks(size_t step) const;
  /// Whether every task gets all the rows of the hop, from the driver.
  bool is_broadcast(const PlannedHop& hop) const;
  /// Whether its rows go from task to task, and never pass the driver.
  bool stays_in_cluster(const PlannedHop& hop) const;
};

/// `in_job` says that later entries may look for the files that it writes.
StagePlan plan_stages(const Plan& plan, const Surroundings& around, const Settings& settings,
                      bool in_job);

/// The one hop of a step in tasks that is no info stream.
size_t main_hop(const Plan& plan, size_t step);

/// Whether tasks can read and write at the path.
bool tasks_reach(const std::string& path, const Settings& settings);

}  // namespace decant::cluster
