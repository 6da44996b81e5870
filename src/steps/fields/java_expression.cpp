#include "expr/java/java.h"
#include "sdk/partitioning.h"
#include "steps/fields/computed.h"

namespace decant {
namespace {

std::vector<Call> check(const ComputedOptions& options, const Scope& scope) {
  check_computed(options, expr::compile_java, scope);
  return {};
}

Bound bind(const ComputedOptions& options, BindContext& context) {
  return bind_computed(options, expr::compile_java, "UJE001", context);
}

void describe(StepSpec<ComputedOptions>& step) {
  step.name = "java_expression";
  step.kettle = "Janino";
  step.family = "Fields";
  step.summary = "Computes fields by Java expressions, without a JVM.";
  step.example =
      "- java_expression:\n"
      "    - {name: initial, value: 'name == null ? \"\" : name.substring(0, 1)'}";
  step.checked_by(check);
  step.implement(declare_computed, bind);
  step.partitioned_by(partition_computed);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
