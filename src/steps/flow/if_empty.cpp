#include "sdk/step.h"

namespace decant {
namespace {

class IfEmpty : public Step {
 public:
  void consume(const Batch& /*batch*/, StepContext& /*context*/) override { has_rows_ = true; }

  void finish(StepContext& context) override {
    if (!has_rows_) context.emit(Batch(context.input()).take(Rows{kNoRow}));
  }

 private:
  bool has_rows_ = false;
};

Bound bind(const NoOptions& /*options*/, BindContext& context) {
  return {context.input(), std::make_unique<IfEmpty>()};
}

void describe(StepSpec<NoOptions>& step) {
  step.name = "if_empty";
  step.kettle = "DetectEmptyStream";
  step.family = "Flow";
  step.summary = "Gives one row of NULLs if no row arrives, and otherwise none.";
  step.example = "- if_empty:";
  step.any_fields = true;
  step.filters = true;
  step.implement(declare_no_options, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
