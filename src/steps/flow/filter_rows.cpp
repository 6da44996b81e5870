#include <algorithm>

#include "expr/predicate.h"
#include "graph/transformation.h"
#include "sdk/step.h"

namespace decant {
namespace {

struct FilterOptions {
  /// A Kettle step without a condition keeps no row.
  expr::Condition where{.negated = true};
  std::string then;
  std::string otherwise;
};

void declare(FilterOptions& values, Options& options) {
  options.custom("where", expr::condition_option(values.where))
      .xml("compare")
      .required()
      .help("The condition, such as: salary > 3000 and dept in ('a', 'b').");
  options.text(values.then, "then")
      .xml("send_true_to")
      .role(Role::TargetStep)
      .help("The step that gets the rows that meet it. By default, the next steps do.");
  options.text(values.otherwise, "else")
      .xml("send_false_to")
      .role(Role::TargetStep)
      .help("The step that gets the other rows. By default they are dropped.");
}

/// Kettle forgets a target whose step was deleted.
std::string existing_step(const std::string& name, const Scope& scope) {
  const auto& steps = static_cast<const graph::Transformation&>(scope.document()).steps;
  const auto has_name = [&](const graph::Step& step) {
    return equals_ignoring_case(step.name, name);
  };
  return std::ranges::any_of(steps, has_name) ? name : "";
}

Rows rows_with(const std::vector<uint8_t>& verdicts, uint8_t verdict) {
  Rows rows(verdicts.size());
  size_t count = 0;
  for (size_t row = 0; row < verdicts.size(); ++row) {
    rows[count] = row;
    count += verdicts[row] == verdict ? 1 : 0;
  }
  rows.resize(count);
  return rows;
}

Bound bind(const FilterOptions& options, BindContext& context) {
  const expr::Predicate predicate(options.where, *context.input(), context.conventions(),
                                  context.variables());
  const std::string then = existing_step(options.then, context);
  const std::string otherwise = existing_step(options.otherwise, context);
  // Once a Kettle filter has either target, its other hops get nothing.
  const bool keeps_met = !then.empty() || otherwise.empty() || !context.conventions().kettle;
  return map_batches(context.input(), [=](const Batch& batch, Output& output) {
    const std::vector<uint8_t> verdicts = predicate.test(batch);
    if (!then.empty() && then == otherwise) return output.emit_to(then, batch);
    const Rows met = keeps_met ? rows_with(verdicts, 1) : Rows();
    if (!otherwise.empty()) {
      return output.emit_routed(batch, {{then, met}, {otherwise, rows_with(verdicts, 0)}});
    }
    const Batch kept = met.size() == batch.rows() ? batch : batch.take(met);
    return then.empty() ? output.emit(kept) : output.emit_to(then, kept);
  });
}

void describe(StepSpec<FilterOptions>& step) {
  step.name = "filter";
  step.kettle = "FilterRows";
  step.family = "Flow";
  step.summary = "Keeps the rows that meet a condition, or sends rows one of two ways.";
  step.example = "- filter: salary > 3000 and dept in ('sales', 'legal')";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
