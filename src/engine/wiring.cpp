#include "engine/wiring.h"

#include <algorithm>

namespace decant {
namespace {

/// Whether the hop's two steps are linked some other way too, whichever way the hops point.
/// Only then can the reader's wait for one input depend on its taking rows from this one.
bool closes_a_ring(const Plan& plan, size_t hop) {
  std::vector<bool> reached(plan.steps.size());
  std::vector<size_t> pending = {plan.hops[hop].from};
  while (!pending.empty()) {
    const size_t step = pending.back();
    pending.pop_back();
    if (reached[step]) continue;
    reached[step] = true;
    for (const size_t other : plan.steps[step].outputs) {
      if (other != hop) pending.push_back(plan.hops[other].to);
    }
    for (const size_t other : plan.steps[step].inputs) pending.push_back(plan.hops[other].from);
  }
  return reached[plan.hops[hop].to];
}

bool may_need_to_spill(const Plan& plan, size_t hop) {
  const PlannedStep& reader = plan.steps[plan.hops[hop].to];
  if (reader.type->reads_inputs_apart && plan.steps[plan.hops[hop].from].copies > 1) return true;
  const bool chooses_its_input =
      reader.type->reads_inputs_apart ||
      std::ranges::any_of(reader.inputs, [&](size_t input) { return plan.hops[input].is_info; });
  // A wait links two steps as a hop does.
  const bool has_waits = std::ranges::any_of(
      plan.steps, [](const PlannedStep& step) { return !step.awaited.empty(); });
  return chooses_its_input && (reader.copies > 1 || has_waits || closes_a_ring(plan, hop));
}

}  // namespace

StepCopies wire(RunState& run) {
  const Plan& plan = run.plan;
  StepCopies copies(plan.steps.size());
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    for (int copy = 0; copy < plan.steps[step].copies; ++copy) {
      copies[step].push_back(std::make_unique<StepCopy>(run, step, copy));
    }
  }
  for (size_t index = 0; index < plan.hops.size(); ++index) {
    const PlannedHop& hop = plan.hops[index];
    const bool may_spill = may_need_to_spill(plan, index);
    // As in Kettle, equal numbers of copies connect one to one, and others all to all.
    const bool one_to_one = !hop.only_writer && !hop.only_reader &&
                            copies[hop.from].size() == copies[hop.to].size() &&
                            (!hop.is_info || run.surroundings.conventions.kettle);
    for (const auto& writer : copies[hop.from]) {
      for (const auto& reader : copies[hop.to]) {
        if (one_to_one && writer->copy() != reader->copy()) continue;
        if (hop.only_writer.value_or(writer->copy()) != writer->copy()) continue;
        if (hop.only_reader.value_or(reader->copy()) != reader->copy()) continue;
        const size_t lane = reader->add_lane(index);
        if (may_spill) reader->inbox().allow_spill(lane);
        writer->connect(hop, {&reader->inbox(), lane});
      }
    }
  }
  return copies;
}

}  // namespace decant
