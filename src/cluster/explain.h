#pragma once

#include "cluster/settings.h"
#include "graph/project.h"
#include "graph/transformation.h"

namespace decant::cluster {

/// The stages that a transformation would run in, and why the driver keeps its other steps. It
/// reads no row and connects to no database. Throws the first fault that would stop a run.
std::string explain(const graph::Transformation& transformation, const graph::Project& project,
                    const Settings& settings, bool in_job);

}  // namespace decant::cluster
