#pragma once

#include "engine/step_copy.h"

namespace decant {

/// The copies of each step, in the plan's order.
using StepCopies = std::vector<std::vector<std::unique_ptr<StepCopy>>>;

/// Makes every step's copies, and the lanes between them.
StepCopies wire(RunState& run);

}  // namespace decant
