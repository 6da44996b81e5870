#pragma once

#include "engine/run_state.h"

namespace decant {

/// Sends what finished steps have left with HeldWrites, of those whose place in the plan is chosen.
void send_held_writes(RunState& run, const std::function<bool(size_t step)>& is_chosen);

}  // namespace decant
