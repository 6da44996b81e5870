#include "steps/calls/executor.h"

namespace decant {
namespace {

void declare(ExecutorOptions& executor, Options& options) {
  declare_executor(executor, kCalledTransformation, options);
}

Bound bind(const ExecutorOptions& options, BindContext& context) {
  return bind_executor(options, kCalledTransformation, context);
}

std::vector<Call> check(const ExecutorOptions& options, const Scope& scope) {
  return {locate(options.file, kCalledTransformation, scope)};
}

void describe(StepSpec<ExecutorOptions>& step) {
  step.name = "run_transformation";
  step.kettle = "TransExecutor";
  step.family = "Other files";
  step.summary = "Runs a transformation for each row, or each group of rows.";
  step.example =
      "- run_transformation:\n"
      "    file: one_table.yaml\n"
      "    parameters: {name: TABLE, field: table_name}";
  step.side_effects = true;
  step.runs_children = true;
  step.implement(declare, bind);
  step.checked_by(check);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
