#include "sdk/step.h"

namespace decant {
namespace {

class RowsToResult : public Step {
 public:
  void consume(const Batch& batch, StepContext& context) override {
    context.add_result_rows(batch);
    context.emit(batch);
  }
  // Even no rows replace those of the entry before.
  void finish(StepContext& context) override { context.add_result_rows({}); }
};

Bound bind(const NoOptions& /*options*/, BindContext& context) {
  return {context.input(), std::make_unique<RowsToResult>()};
}

void describe(StepSpec<NoOptions>& step) {
  step.name = "rows_to_result";
  step.kettle = "RowsToResult";
  step.family = "Variables and results";
  step.summary = "Hands its rows to the next job entry. They are held in memory.";
  step.example = "- rows_to_result";
  step.any_fields = true;
  step.implement(declare_no_options, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
