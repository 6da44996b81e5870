#include "sdk/step.h"

namespace decant {
namespace {

void declare(NoOptions& /*values*/, Options& options) { options.passes_over("fields"); }

Bound bind(const NoOptions& /*options*/, BindContext& context) {
  return map_batches(context.input(),
                     [](const Batch& batch, Output& output) { output.emit(batch); });
}

void describe(StepSpec<NoOptions>& step) {
  step.name = "mapping_output";
  step.kettle = "MappingOutput";
  step.family = "Other files";
  step.summary = "Hands its rows back to the calling `mapping` step.";
  step.example = "- mapping_output";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
