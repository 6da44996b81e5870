#pragma once

#include "engine/plan.h"

namespace decant {

/// Replaces each step that includes a transformation by that one's steps, once for each copy,
/// between gates that rename the fields. `top` is the planned document's.
void include_transformations(Plan& plan, const Surroundings& top,
                             std::vector<Diagnostic>& problems);

}  // namespace decant
