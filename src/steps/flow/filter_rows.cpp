#include "expr/predicate.h"
#include "steps/flow/two_ways.h"

namespace decant {
namespace {

struct FilterOptions {
  /// A Kettle step without a condition keeps no row.
  expr::Condition where{.negated = true};
  TwoWays ways;
};

void declare(FilterOptions& values, Options& options) {
  options.custom("where", expr::condition_option(values.where))
      .xml("compare")
      .required()
      .help("The condition, such as: salary > 3000 and dept in ('a', 'b').");
  declare_two_ways(values.ways, options);
}

Bound bind(const FilterOptions& options, BindContext& context) {
  const expr::Predicate predicate(options.where, *context.input(), context.conventions(),
                                  context.variables());
  return route_two_ways(
      options.ways, [predicate](const Batch& batch) { return predicate.test(batch); }, context);
}

void describe(StepSpec<FilterOptions>& step) {
  step.name = "filter";
  step.kettle = "FilterRows";
  step.family = "Flow";
  step.summary = "Keeps the rows that meet a condition, or sends rows one of two ways.";
  step.example = "- filter: salary > 3000 and dept in ('sales', 'legal')";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
