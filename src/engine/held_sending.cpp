#include "engine/held_sending.h"

#include "sdk/held_writes.h"

namespace decant {

void send_held_writes(RunState& run, const std::function<bool(size_t step)>& is_chosen) {
  std::unique_lock lock(run.mutex);
  const auto found = run.shared.find(HeldWrites::kName);
  if (found == run.shared.end()) return;
  const auto held = std::static_pointer_cast<HeldWrites>(found->second);
  lock.unlock();

  held->offer_each([&](const HeldWrites::Write& write) {
    for (size_t index = 0; index < run.plan.steps.size(); ++index) {
      const PlannedStep& step = run.plan.steps[index];
      if (step.name() != write.step || !is_chosen(index)) continue;
      lock.lock();
      run.not_undone.push_back(message("step \"{}\" {}", write.step, write.what));
      lock.unlock();
      try {
        write.send();
      } catch (Error& error) {
        error.at(step.step->location).step(write.step);
        throw;
      }
      return true;
    }
    return false;
  });
}

}  // namespace decant
