#include "engine/run.h"

#include <array>

#include "engine/run_state.h"

namespace decant {

std::string_view status_name(Status status) {
  constexpr std::array kNames = {"running", "finished", "failed", "stopped"};
  return kNames[static_cast<size_t>(status)];
}

void RunState::fail(const Diagnostic& error) {
  {
    const std::scoped_lock lock(mutex);
    ++result.errors;
    if (launch.on_failure) launch.on_failure(error);
  }
  stop_main_steps();
  surroundings.log.report(error);
  if (launch.runtime.observer != nullptr) launch.runtime.observer->failure(error);
}

void RunState::stop_main_steps() {
  stop_main.request_stop();
  stop_sources.request_stop();
}

}  // namespace decant
