#include "sdk/step.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

struct LastRowOptions {
  Text field = "is_last";
};

void declare(LastRowOptions& last, Options& options) {
  options.text(last.field, "field").xml("resultfieldname").help("The Boolean field to add.");
}

class FlagLastRow : public Step {
 public:
  explicit FlagLastRow(SchemaPtr output) : output_(std::move(output)) {}

  void consume(const Batch& batch, StepContext& context) override {
    emit(latest_, false, context);
    emit(batch.slice(0, batch.rows() - 1), false, context);
    latest_ = batch.slice(batch.rows() - 1, 1);
  }

  void finish(StepContext& context) override { emit(latest_, true, context); }

 private:
  void emit(const Batch& batch, bool is_last, Output& output) const {
    if (batch.empty()) return;
    output.emit(batch.extended(
        output_, std::vector{Column::repeat(Value::of_boolean(is_last), batch.rows())}));
  }

  SchemaPtr output_;
  Batch latest_;
};

Bound bind(const LastRowOptions& options, BindContext& context) {
  const SchemaPtr output = extended(
      *context.input(), {new_field(context.resolve(options.field), Type::Boolean, context)});
  return {output, std::make_unique<FlagLastRow>(output)};
}

void describe(StepSpec<LastRowOptions>& step) {
  step.name = "flag_last_row";
  step.kettle = "DetectLastRow";
  step.family = "Rows";
  step.summary = "Adds a field that is true in the last row only.";
  step.example = "- flag_last_row: is_last";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
