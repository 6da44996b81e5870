#include "expr/formula/formula.h"

#include "sdk/partitioning.h"
#include "steps/fields/computed.h"

namespace decant {
namespace {

std::vector<Call> check(const ComputedOptions& options, const Scope& scope) {
  check_computed(options, expr::compile_formula, scope);
  return {};
}

Bound bind(const ComputedOptions& options, BindContext& context) {
  return bind_computed(options, expr::compile_formula, "", context);
}

void describe(StepSpec<ComputedOptions>& step) {
  step.name = "formula";
  step.kettle = "Formula";
  step.family = "Fields";
  step.summary = "Computes fields by spreadsheet formulas.";
  step.example =
      "- formula:\n    - {name: total, value: '[price] * [quantity]'}\n"
      "    - {name: size, value: 'IF([total] > 100; \"large\"; \"small\")'}";
  step.checked_by(check);
  step.implement(declare_computed, bind);
  step.partitioned_by(partition_computed);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
