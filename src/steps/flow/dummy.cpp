#include "sdk/step.h"

namespace decant {
namespace {

class Dummy : public Step {
 public:
  void consume(const Batch& batch, StepContext& context) override { context.emit(batch); }
};

Bound bind(const NoOptions& /*options*/, BindContext& context) {
  return {context.input(), std::make_unique<Dummy>()};
}

void describe(StepSpec<NoOptions>& step) {
  step.name = "pass";
  step.kettle = "Dummy";
  step.family = "Flow";
  step.summary = "Passes its rows on as they are. It gathers streams, or ends one.";
  step.example = "- pass:\n  from: [north, south]";
  step.any_fields = true;
  step.row_wise = true;
  step.implement(declare_no_options, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
