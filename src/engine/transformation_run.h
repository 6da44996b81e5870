#pragma once

#include "engine/run.h"
#include "graph/transformation.h"

namespace decant {

/// Runs every step to its end, then commits and publishes what they wrote.
///
/// It does not throw. A failure is logged and gives a result without success, and leaves the
/// targets as they were.
Result run_transformation(const graph::Transformation& transformation, const Launch& launch);

}  // namespace decant
