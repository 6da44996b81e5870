#pragma once

#include "engine/run.h"
#include "graph/job.h"

namespace decant {

/// Runs a job from its start entry. It does not throw: a failure is logged and shows in the result.
/// Leaves the job's variables at its end in `launch.variables`.
Result run_job(const graph::Job& job, Launch& launch);

}  // namespace decant
