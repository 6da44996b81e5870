#pragma once

#include "cluster/jobs.h"
#include "cluster/stage_plan.h"
#include "engine/run_state.h"

namespace decant::cluster {

/// Gives the scheduler, which may have to be started first.
using SchedulerSource = std::function<Scheduler&(const Log&, const std::stop_token&)>;

/// Replaces each step that tasks will run by a proxy. The proxies send the driver's rows to the
/// cluster, run each stage once its inputs are there, and bring back the rows for the driver's
/// steps. So the run commits, fails and reports as it does on one machine.
void put_proxies(RunState& run, StagePlan stages, const Settings& settings,
                 SchedulerSource scheduler);

}  // namespace decant::cluster
