#pragma once

#include "sdk/step_context.h"

// How a step names the others whose end it waits for.

namespace decant {

struct AwaitedStep {
  std::string name;
  std::string copy;
  bool required = true;
};

struct AwaitedCopy {
  std::string step;
  int copy = 0;
};

/// Throws "unknown_step" for a required one that the transformation does not have.
void check_awaited(const std::vector<AwaitedStep>& steps, const Scope& scope);

/// The copies that take part in this run. Without a number, a step stands for all of its own.
std::vector<AwaitedCopy> awaited_copies(const std::vector<AwaitedStep>& steps,
                                        StepContext& context);

}  // namespace decant
