#pragma once

#include "options/options.h"
#include "sdk/step_context.h"
#include "steps/rows/aggregates/accumulator.h"

// The options that both grouping steps have, and what they mean for an input.

namespace decant {

enum class Function {
  Sum,
  Average,
  Median,
  Percentile,
  NearestRank,
  Min,
  Max,
  Count,
  CountDistinct,
  CountRows,
  First,
  Last,
  FirstRow,
  LastRow,
  Deviation,
  SampleDeviation,
  ConcatComma,
  Concat,
  RunningSum,
  RunningAverage,
};

struct AggregateOptions {
  std::string name;
  Function function = Function::CountRows;
  std::string subject;
  Text argument;
};

struct GroupOptions {
  std::vector<std::string> by;
  std::vector<AggregateOptions> aggregates;
  bool always_a_row = false;
};

void declare_grouping(GroupOptions& group, Options& options);

/// A variable.
constexpr std::string_view kSumsAreNumbers =
    "KETTLE_COMPATIBILITY_MEMORY_GROUP_BY_SUM_AVERAGE_RETURN_NUMBER_TYPE";

/// Kettle has three ways to group, which differ in their fields' formats and in some results.
enum class Grouping { InMemory, Sorted, SortedWithAllRows };

/// A key or an aggregate.
struct Aggregate {
  Field field;
  /// The values to accumulate, from a batch of the plan's `needed` fields.
  std::function<Column(const Batch&)> values;
  /// One of these two, or neither for what is always NULL.
  std::function<AccumulatorPtr(const SpillSettings&)> make;
  std::function<std::unique_ptr<RunningAccumulator>()> make_running;
  /// KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO applies.
  bool null_is_zero = false;
  bool counts = false;
  /// Its result grows with its rows.
  bool grows = false;
};

struct GroupPlan {
  /// The input's fields that are used, the keys first.
  Rows needed_indexes;
  SchemaPtr needed;
  /// Within `needed`.
  Rows keys;
  /// The keys, unless all rows are kept, and then the aggregates.
  std::vector<Aggregate> results;
  SchemaPtr result_fields;
};

/// An Integer, with the length that Kettle gives to counts when it keeps all rows.
Field count_field(std::string name, const Conventions& conventions);

GroupPlan plan_grouping(const GroupOptions& options, Grouping grouping, const BindContext& context);

}  // namespace decant
