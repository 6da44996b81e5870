#pragma once

#include "cluster/jobs.h"
#include "sdk/partitioning.h"

namespace decant::cluster {

/// The tasks after a shuffle.
constexpr size_t kMostBuckets = 2'000;

/// Gives each task a range of a step's keys, in rising order, from one input or two. A step that
/// looks at adjacent rows gets them all in one task, unless they prove to be sorted.
///
/// `keyed` is that step, with the keys of its first input.
View by_key_range(Jobs& jobs, const std::vector<Dataset>& inputs, const TaskStep& keyed,
                  const Partitioning& how);

/// The step that gives a dataset's rows in a task, under the name of the one that made them.
TaskStep input_step(const Dataset& dataset, const std::string& name);

}  // namespace decant::cluster
