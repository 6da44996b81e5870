#include "steps/flow/two_ways.h"

#include <algorithm>

#include "graph/transformation.h"

namespace decant {
namespace {

/// Kettle forgets a target whose step was deleted.
std::string existing_step(const std::string& name, const Scope& scope) {
  const auto& steps = static_cast<const graph::Transformation&>(scope.document()).steps;
  const auto has_name = [&](const graph::Step& step) {
    return equals_ignoring_case(step.name, name);
  };
  return !name.empty() && std::ranges::any_of(steps, has_name) ? name : "";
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

}  // namespace

void declare_two_ways(TwoWays& values, Options& options) {
  options.text(values.then, "then")
      .xml("send_true_to")
      .injected("SEND_TRUE_STEP")
      .role(Role::TargetStep)
      .help("The step that gets the rows that meet it. By default, the next steps do.");
  options.text(values.otherwise, "else")
      .xml("send_false_to")
      .injected("SEND_FALSE_STEP")
      .role(Role::TargetStep)
      .help("The step that gets the other rows. By default they are dropped.");
}

Bound route_two_ways(const TwoWays& options, const RowTest& test, const BindContext& context) {
  const std::string then = existing_step(options.then, context);
  const std::string otherwise = existing_step(options.otherwise, context);
  // Once a Kettle filter has either target, its other hops get nothing.
  const bool keeps_met = !then.empty() || otherwise.empty() || !context.conventions().kettle;
  return map_batches(context.input(), [=](const Batch& batch, Output& output) {
    const std::vector<uint8_t> verdicts = test(batch);
    if (!then.empty() && then == otherwise) return output.emit_to(then, batch);
    const Rows met = keeps_met ? rows_with(verdicts, 1) : Rows();
    if (!otherwise.empty()) {
      return output.emit_routed(batch, {{then, met}, {otherwise, rows_with(verdicts, 0)}});
    }
    const Batch kept = met.size() == batch.rows() ? batch : batch.take(met);
    return then.empty() ? output.emit(kept) : output.emit_to(then, kept);
  });
}

}  // namespace decant
