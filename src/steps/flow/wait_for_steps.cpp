#include <algorithm>

#include "sdk/siblings.h"
#include "sdk/step.h"
#include "spill/row_buffer.h"
#include "steps/flow/awaited_steps.h"

namespace decant {
namespace {

struct WaitOptions {
  std::vector<AwaitedStep> steps;
};

void declare_step(AwaitedStep& step, Options& options) {
  options.text(step.name, "name").role(Role::Step).required().help("The step.");
  options.text(step.copy, "copy").xml("CopyNr").help("One of its copies, from 0. By default, all.");
}

void declare(WaitOptions& wait, Options& options) {
  options.list(wait.steps, "steps", declare_step)
      .xml("steps/step")
      .required()
      .help("The steps that must end first.");
}

/// It never leaves its input waiting, since that may come from what feeds an awaited step.
class WaitForSteps : public Step {
 public:
  explicit WaitForSteps(WaitOptions options) : options_(std::move(options)) {}

  void start(StepContext& context) override {
    awaited_ = awaited_copies(options_.steps, context);
    held_.emplace(context.memory());
  }

  void consume(const Batch& batch, StepContext& context) override {
    const auto has_ended = [&](const AwaitedCopy& each) {
      return context.siblings().has_ended(each.step, each.copy);
    };
    if (held_ && std::ranges::all_of(awaited_, has_ended)) release(context);
    if (held_) return held_->add(batch);
    context.emit(batch);
  }

  void finish(StepContext& context) override {
    if (held_) release(context);
  }

 private:
  void release(StepContext& context) {
    for (const auto& [step, copy] : awaited_)
      context.siblings().wait_for(step, copy, context.stop());
    context.siblings().reveal_files();
    held_->for_each([&](const Batch& batch) { context.emit(batch); });
    held_.reset();
  }

  WaitOptions options_;
  std::vector<AwaitedCopy> awaited_;
  /// Until the wait is over.
  std::optional<RowBuffer> held_;
};

Bound bind(const WaitOptions& options, BindContext& context) {
  check_awaited(options.steps, context);
  return {context.input(), std::make_unique<WaitForSteps>(options)};
}

void describe(StepSpec<WaitOptions>& step) {
  step.name = "wait_for_steps";
  step.kettle = "BlockUntilStepsFinish";
  step.family = "Flow";
  step.summary =
      "Holds its rows back until other steps have ended. The steps after it see the tables and "
      "files that those wrote.";
  step.example = "- wait_for_steps: [load_customers, load_products]";
  step.any_fields = true;
  step.waits = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
