#include "sdk/step.h"
#include "steps/rows/merging.h"

namespace decant {
namespace {

struct AppendOptions {
  std::string first;
  std::string second;
};

void declare(AppendOptions& append, Options& options) {
  options.text(append.first, "first")
      .xml("head_name")
      .role(Role::InfoStep)
      .required()
      .injected("HEAD_STEP")
      .help("The step whose rows come first.");
  options.text(append.second, "second")
      .xml("tail_name")
      .role(Role::InfoStep)
      .required()
      .injected("TAIL_STEP")
      .help("The step whose rows follow. It must give the same fields.");
}

Bound bind(const AppendOptions& options, BindContext& context) {
  const InputQueue first{options.first, context.info_fields(options.first)};
  const InputQueue second{options.second, context.info_fields(options.second)};
  const bool knows_both = first.fields->size() > 0 && second.fields->size() > 0;
  // Kettle minds other fields only once both have given a row.
  if (knows_both && !context.conventions().kettle) require_same_fields(first, second, true);
  const SchemaPtr output = first.fields->size() > 0 ? first.fields : second.fields;
  return produce(output, [first, second](StepContext& running) {
    bool has_rows = false;
    while (const std::optional<Batch> batch = running.read_info(first.step)) {
      has_rows = true;
      running.emit(*batch);
    }
    while (const std::optional<Batch> batch = running.read_info(second.step)) {
      if (has_rows) require_same_fields(first, second, true);
      running.emit(has_rows ? batch->relabelled(first.fields) : *batch);
    }
  });
}

void describe(StepSpec<AppendOptions>& step) {
  step.name = "append";
  step.kettle = "Append";
  step.family = "Rows";
  step.summary = "Gives all the rows of one step, and then all those of another.";
  step.example = "- append: {first: header, second: lines}";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
