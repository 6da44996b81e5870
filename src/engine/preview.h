#pragma once

#include "engine/run.h"
#include "graph/transformation.h"

namespace decant {

/// Runs a step and those that feed it until it has written some rows, and returns them. Steps with
/// side effects only pass their rows on. Nothing when the run failed, which is logged.
std::optional<std::vector<Batch>> preview_step(const graph::Transformation& transformation,
                                               std::string_view step, size_t rows, Launch launch);

/// Makes each step that would change something outside the run only pass its rows on.
void withhold_side_effects(graph::Transformation& transformation, const Log& log);

}  // namespace decant
