#include <algorithm>

#include "steps/rows/aggregates/plan.h"

namespace decant {
namespace {

// Old files hold the words that Kettle's dialog shows.
constexpr Choice kFunctions[] = {
    {Function::Sum, "sum", "SUM"},
    {Function::Average, "average", "AVERAGE|Average (Mean)"},
    {Function::Median, "median", "MEDIAN"},
    {Function::Percentile, "percentile", "PERCENTILE"},
    {Function::NearestRank, "percentile_nearest_rank", "PERCENTILE_NEAREST_RANK"},
    {Function::Min, "min", "MIN|Minimum"},
    {Function::Max, "max", "MAX|Maximum"},
    {Function::Count, "count", "COUNT_ALL|Number of Values (N)"},
    {Function::CountDistinct, "count_distinct", "COUNT_DISTINCT|Number of Distinct Values (N)"},
    {Function::CountRows, "count_rows", "COUNT_ANY"},
    {Function::First, "first", "FIRST|First non-null value"},
    {Function::Last, "last", "LAST|Last non-null value"},
    {Function::FirstRow, "first_row", "FIRST_INCL_NULL|First value"},
    {Function::LastRow, "last_row", "LAST_INCL_NULL|Last value"},
    {Function::Deviation, "stddev", "STD_DEV|Standard deviation"},
    {Function::SampleDeviation, "stddev_sample", "STD_DEV_SAMPLE"},
    {Function::ConcatComma, "concat_comma", "CONCAT_COMMA|Concatenate strings separated by ,"},
    {Function::Concat, "concat", "CONCAT_STRING|Concatenate strings separated by"},
    {Function::RunningSum, "running_sum", "CUM_SUM"},
    {Function::RunningAverage, "running_average", "CUM_AVG"},
};

void declare_aggregate(AggregateOptions& aggregate, Options& options) {
  options.text(aggregate.name, "name")
      .xml("aggregate")
      .required()
      .help("The new field's name.")
      .injected("AGGREGATEFIELD|AGG_FIELDNAME");
  options.choice(aggregate.function, "function", kFunctions)
      .xml("type")
      .required()
      .help(
          "What to compute. All but `count_rows`, `first_row` and `last_row` skip NULLs. "
          "The running ones need `all_rows`.")
      .injected("AGGREGATETYPE|AGG_TYPE");
  options.input_field(aggregate.subject, "field")
      .xml("subject")
      .help("The field to compute it from; `count_rows` needs none.")
      .injected("SUBJECTFIELD|AGG_SUBJECT");
  options.text(aggregate.argument, "argument")
      .injected("AGG_VALUE")
      .xml("valuefield")
      .help("The separator of `concat`, or a percentile's percentage.");
}

bool is_count(const AggregateOptions& aggregate) {
  return aggregate.function == Function::Count || aggregate.function == Function::CountDistinct ||
         aggregate.function == Function::CountRows;
}

}  // namespace

void declare_grouping(GroupOptions& group, Options& options) {
  options.texts(group.by, "by")
      .xml("group/field#name")
      .role(Role::InputField)
      .help("The keys. Without any, all rows are one group.")
      .injected("GROUPFIELD|GROUP_FIELDNAME");
  options.list(group.aggregates, "aggregates", declare_aggregate)
      .xml("fields/field")
      .help("The fields to compute for each group.");
  options.flag(group.always_a_row, "always_a_row")
      .xml("give_back_row")
      .help("Gives one row even when none came in.")
      .injected("ALWAYSGIVINGBACKONEROW|ALLWAYS_PASS_A_ROW");
  options.after_kettle([&group](const Node& step) {
    if (step.text_at("give_back_row").empty()) {
      group.always_a_row = std::ranges::any_of(group.aggregates, is_count);
    }
  });
}

}  // namespace decant
