#include "steps/flow/awaited_steps.h"

#include <algorithm>

#include "graph/transformation.h"
#include "sdk/siblings.h"

namespace decant {

void check_awaited(const std::vector<AwaitedStep>& steps, const Scope& scope) {
  if (steps.empty()) throw Error("missing_option", "no step to wait for is named");
  std::vector<std::string> names;
  for (const graph::Step& step :
       static_cast<const graph::Transformation&>(scope.document()).steps) {
    names.push_back(step.name);
  }
  for (const AwaitedStep& step : steps) {
    const auto is_it = [&](const std::string& name) {
      return equals_ignoring_case(name, step.name);
    };
    if (!step.required || std::ranges::any_of(names, is_it)) continue;
    throw Error("unknown_step", "no step is named \"{}\"", step.name)
        .help(did_you_mean(step.name, names));
  }
}

std::vector<AwaitedCopy> awaited_copies(const std::vector<AwaitedStep>& steps,
                                        StepContext& context) {
  std::vector<AwaitedCopy> awaited;
  for (const AwaitedStep& step : steps) {
    const int copies = context.siblings().copies(step.name);
    const std::optional<int64_t> chosen = parse_integer(step.copy);
    if (step.required && copies > 0 && chosen && (*chosen < 0 || *chosen >= copies)) {
      throw Error("unknown_step", "step \"{}\" has no copy {}", step.name, *chosen)
          .help("copies count from 0");
    }
    for (int copy = 0; copy < copies; ++copy) {
      if (chosen.value_or(copy) == copy) awaited.push_back({step.name, copy});
    }
  }
  return awaited;
}

}  // namespace decant
