#include <cmath>

#include "base/number_text.h"
#include "steps/fields/edits.h"

namespace decant {
namespace {

struct RangeOptions {
  std::string value;
  Text from = "-Infinity";
  Text below = "Infinity";
};

struct NumberRangeOptions {
  std::string field;
  std::string as = "range";
  std::vector<RangeOptions> ranges;
  std::string otherwise;
};

void declare_range(RangeOptions& range, Options& options) {
  options.text(range.value, "value").required().help("The range's name.");
  options.text(range.from, "from").xml("lower_bound").help("The least number in it.");
  options.text(range.below, "below").xml("upper_bound").help("The first number beyond it.");
}

void declare(NumberRangeOptions& values, Options& options) {
  options.input_field(values.field, "field").xml("inputField").required().help("The number.");
  options.text(values.as, "as").xml("outputField").help("The new String.");
  options.list(values.ranges, "ranges", declare_range)
      .xml("rules/rule")
      .help("The ranges. Where several hold a number, their names are joined by commas.");
  options.text(values.otherwise, "default")
      .xml("fallBackValue")
      .help("The name for NULL and for a number in no range.");
}

struct Range {
  std::string name;
  double from = 0;
  double below = 0;
};

double bound_of(const Text& option, double unbounded, const Scope& scope) {
  const std::string resolved = scope.resolve(option);
  const std::string_view text = trim(resolved);
  if (text.empty()) return unbounded;
  if (const auto bound = read_whole<double>(text)) return *bound;
  throw Error("bad_option", "the bound {} is not a number", quoted_value(text));
}

Column names_of(const Column& numbers, const std::vector<Range>& ranges,
                const std::string& otherwise) {
  ColumnBuilder out(Type::String, numbers.size());
  Bytes& names = out.characters();
  for (size_t row = 0; row < numbers.size(); ++row) {
    const size_t start = names.size();
    const double number = numbers.is_null(row) ? NAN : numbers.number(row);
    for (const Range& range : ranges) {
      if (!(number >= range.from && number < range.below)) continue;
      if (names.size() > start) names.append(',');
      names.append(range.name);
    }
    if (names.size() == start) names.append(otherwise);
    names.size() == start ? out.append_null() : out.end_text();
  }
  return out.finish();
}

Bound bind(const NumberRangeOptions& options, BindContext& context) {
  std::vector<Range> ranges;
  for (const RangeOptions& range : options.ranges) {
    if (range.value.empty()) continue;
    ranges.push_back({range.value, bound_of(range.from, -HUGE_VAL, context),
                      bound_of(range.below, HUGE_VAL, context)});
  }
  Edits edits(context);
  const size_t source = edits.fields().index(options.field);
  const Converter to_number(edits.fields()[source], Type::Number, context.conventions());
  const size_t target = edits.add(options.as, Type::String, 255);
  edits.then([=, otherwise = options.otherwise](Draft& draft) {
    Rejections rejections;
    const Column numbers = to_number.convert(draft.column(source), rejections);
    for (Rejection& rejection : rejections) draft.reject(std::move(rejection));
    draft.set(target, names_of(numbers, ranges, otherwise));
  });
  return edits.finish("NumberRange001");
}

void describe(StepSpec<NumberRangeOptions>& step) {
  step.name = "number_range";
  step.kettle = "NumberRange";
  step.family = "Fields";
  step.summary = "Names the range that a number lies in.";
  step.example =
      "- number_range:\n    field: age\n    as: group\n    ranges: [{value: child, below: 18}, "
      "{value: adult, from: 18}]";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
