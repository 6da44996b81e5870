#include "steps/rows/aggregates/plan.h"

#include <algorithm>

#include "values/conversion.h"
#include "values/decimal.h"

namespace decant {
namespace {

using Which = Pick::Which;
using Skip = Pick::Skip;

/// Works out each aggregate's field and accumulator as the Kettle step of its kind would.
class Planner {
 public:
  Planner(Grouping grouping, const BindContext& context)
      : grouping_(grouping), context_(context), conventions_(context.conventions()) {}

  GroupPlan plan(const GroupOptions& options) {
    for (const std::string& name : options.by) plan_.keys.push_back(need(name));
    if (grouping_ != Grouping::SortedWithAllRows) {
      // Equal keys may be spelt differently. A sorted group shows those of its last row.
      const Which which = grouping_ == Grouping::InMemory ? Which::First : Which::Last;
      for (const size_t key : plan_.keys)
        plan_.results.push_back(picked(key, {which, Skip::Nothing}));
    }
    for (const AggregateOptions& aggregate : options.aggregates) {
      try {
        plan_.results.push_back(named(aggregate));
      } catch (Error& error) {
        error.field(aggregate.name);
        throw;
      }
    }
    Schema fields;
    for (const Aggregate& result : plan_.results) fields.add(result.field);
    plan_.result_fields = share(std::move(fields));
    plan_.needed = share(Schema(needed_));
    return std::move(plan_);
  }

 private:
  bool is_on(std::string_view variable) const {
    return conventions_.kettle && context_.variables().is_on(variable);
  }

  /// The place of an input field among the needed ones.
  size_t need(const std::string& name) {
    const Schema& input = *context_.input();
    if (context_.input_was_empty() && !input.find(name)) {
      needed_.push_back({.name = name});
      plan_.needed_indexes.push_back(kNoRow);
      return needed_.size() - 1;
    }
    const size_t index = input.index(name);
    const auto known = std::ranges::find(plan_.needed_indexes, index);
    if (known != plan_.needed_indexes.end()) return known - plan_.needed_indexes.begin();
    needed_.push_back(input[index]);
    plan_.needed_indexes.push_back(index);
    return needed_.size() - 1;
  }

  Aggregate named(const AggregateOptions& options) {
    const bool needs_field = options.function != Function::CountRows;
    if (needs_field && options.subject.empty()) {
      throw Error("bad_option", "the aggregate names no field to compute it from");
    }
    Aggregate aggregate = needs_field ? computed(options, need(options.subject)) : row_count();
    Field& field = aggregate.field;
    if (grouping_ == Grouping::SortedWithAllRows && conventions_.kettle) {
      // Here Kettle keeps the subject's mask, whatever the result's type, and nothing else.
      field = aggregate.counts ? count_field("", conventions_)
                               : make_field("", field.type, conventions_);
      if (const auto subject = context_.input()->find(options.subject)) {
        field.format.mask = (*context_.input())[*subject].format.mask;
      }
    }
    field.name = options.name;
    if (!field.lazy) field.origin = context_.name();
    aggregate.null_is_zero = is_on("KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO");
    return aggregate;
  }

  Aggregate computed(const AggregateOptions& options, size_t subject) {
    const Skip nulls = grouping_ == Grouping::InMemory ? Skip::NullOrEmpty : Skip::Null;
    switch (options.function) {
      case Function::Sum:
      case Function::Average:
        return total(subject, options.function == Function::Average);
      case Function::RunningSum:
      case Function::RunningAverage:
        return running(subject, options.function == Function::RunningAverage);
      case Function::Median:
        return percentile(subject, 50, Ranking::Interpolated);
      case Function::Percentile:
        return percentile(subject, percentage(options), Ranking::Interpolated);
      case Function::NearestRank:
        return percentile(subject, percentage(options), Ranking::NearestRank);
      case Function::Min: {
        const bool null_is_least = is_on("KETTLE_AGGREGATION_MIN_NULL_IS_VALUED");
        return picked(subject, {Which::Least, null_is_least ? Skip::Nothing : nulls});
      }
      case Function::Max:
        return picked(subject, {Which::Greatest, Skip::Nothing});
      case Function::First:
        return picked(subject, {Which::First, nulls});
      case Function::Last:
        return picked(subject, {Which::Last, nulls});
      case Function::FirstRow:
        return picked(subject, {Which::First, Skip::Nothing});
      case Function::LastRow:
        return picked(subject, {Which::Last, Skip::Nothing});
      case Function::Deviation:
      case Function::SampleDeviation:
        return deviation(subject, options.function == Function::SampleDeviation);
      case Function::ConcatComma:
        return concatenated(subject, ", ");
      case Function::Concat:
        return concatenated(subject, context_.resolve(options.argument));
      default:
        return count(subject, options.function == Function::CountDistinct);
    }
  }

  /// An aggregate of the subject's values in some type, with a field of its length.
  Aggregate of_values_as(size_t subject, Type type, Type result) const {
    const Field& from = needed_[subject];
    Aggregate aggregate{make_field("", result, conventions_)};
    if (conventions_.kettle) {
      aggregate.field.format.length = from.format.length;
      aggregate.field.format.precision = from.type == Type::Integer ? 0 : from.format.precision;
    }
    aggregate.values = [subject](const Batch& batch) { return batch.column(subject); };
    if (from.type != type) {
      aggregate.values = [subject,
                          converter = Converter(from, type, conventions_)](const Batch& batch) {
        return converter.convert(batch.column(subject));
      };
    }
    return aggregate;
  }

  Aggregate total(size_t subject, bool averages) const {
    const Field& from = needed_[subject];
    const bool in_memory = grouping_ == Grouping::InMemory;
    const bool keeps_type = is_numeric(from.type) && !(in_memory && is_on(kSumsAreNumbers));
    const Type type = keeps_type ? from.type : Type::Number;
    Total kind = Total::Sum;
    if (averages) kind = conventions_.kettle ? Total::Average : Total::ExactAverage;
    Aggregate aggregate = of_values_as(subject, type, result_type(type, kind));
    if (in_memory && keeps_type && conventions_.kettle) aggregate.field = copied(from);
    aggregate.make = [type, kind](const SpillSettings&) { return total_accumulator(type, kind); };
    return aggregate;
  }

  /// The field for converted values. A Number prints differently for ever having been lazy.
  static Field copied(Field field) {
    if (field.type != Type::Number) field.lazy = nullptr;
    return field;
  }

  static Type result_type(Type type, Total kind) {
    return type == Type::Integer && kind == Total::ExactAverage ? Type::Number : type;
  }

  Aggregate running(size_t subject, bool averages) const {
    const Type type = is_numeric(needed_[subject].type) ? needed_[subject].type : Type::Number;
    // Without the rows to put it in, Kettle's Group by gives NULL.
    if (grouping_ == Grouping::Sorted && conventions_.kettle)
      return of_values_as(subject, type, type);
    if (grouping_ != Grouping::SortedWithAllRows) {
      throw Error("bad_option", "a running sum or average needs every row in the output")
          .help("use group_sorted with all_rows");
    }
    const Total kind = averages ? Total::ExactAverage : Total::Sum;
    Aggregate aggregate = of_values_as(subject, type, result_type(type, kind));
    aggregate.make_running = [type, kind] { return running_accumulator(type, kind); };
    return aggregate;
  }

  double percentage(const AggregateOptions& options) const {
    const std::string text = context_.resolve(options.argument);
    const std::optional<Decimal> number = Decimal::parse(trim(text));
    if (number && number->sign() > 0 && number->to_number() <= 100) return number->to_number();
    throw Error("bad_option", "{} is not a percentage above 0 and up to 100", quoted_value(text));
  }

  Aggregate percentile(size_t subject, double percent, Ranking ranking) const {
    Aggregate aggregate = of_values_as(subject, Type::Number, Type::Number);
    aggregate.make = [percent, ranking, conventions = conventions_](const SpillSettings& spill) {
      return percentile_accumulator(percent, ranking, spill, conventions);
    };
    return aggregate;
  }

  Aggregate deviation(size_t subject, bool of_sample) const {
    Aggregate aggregate = of_values_as(subject, Type::Number, Type::Number);
    aggregate.make = [of_sample, conventions = conventions_](const SpillSettings&) {
      return deviation_accumulator(of_sample, conventions);
    };
    return aggregate;
  }

  Aggregate picked(size_t subject, Pick pick) const {
    Field field = needed_[subject];
    const bool compares = pick.which == Which::Least || pick.which == Which::Greatest;
    const bool keeps_text = !compares && grouping_ == Grouping::Sorted;
    Aggregate aggregate{keeps_text ? field : copied(field)};
    if (!keeps_text) field.lazy = nullptr;
    aggregate.values = [subject, lazy = field.lazy != nullptr](const Batch& batch) {
      return lazy ? batch.stored()[subject] : batch.column(subject);
    };
    // After a descending sort, Kettle's Memory group by mistakes the greatest for the least.
    if (grouping_ != Grouping::InMemory || !conventions_.kettle) field.ordering.descending = false;
    aggregate.make = [field, pick, conventions = conventions_](const SpillSettings&) {
      return pick_accumulator(field, pick, conventions);
    };
    return aggregate;
  }

  Aggregate concatenated(size_t subject, const std::string& separator) const {
    Aggregate aggregate = of_values_as(subject, needed_[subject].type, Type::String);
    aggregate.values = [subject, printer = TextPrinter(needed_[subject], conventions_)](
                           const Batch& batch) { return printer.print(batch.column(subject)); };
    aggregate.make = [separator, conventions = conventions_](const SpillSettings&) {
      return concat_accumulator(separator, conventions);
    };
    aggregate.grows = true;
    return aggregate;
  }

  Aggregate row_count() const {
    return {.field = make_field("", Type::Integer, conventions_),
            .values = [](const Batch&) { return Column(); },
            .make = [conventions = conventions_](
                        const SpillSettings&) { return count_accumulator(false, conventions); },
            .counts = true};
  }

  Aggregate count(size_t subject, bool distinct) const {
    Aggregate aggregate = row_count();
    aggregate.values = [subject](const Batch& batch) { return batch.column(subject); };
    const bool none_is_null = conventions_.kettle && grouping_ != Grouping::InMemory;
    aggregate.make = [distinct, none_is_null, type = needed_[subject].type,
                      conventions = conventions_](const SpillSettings& spill) {
      return distinct ? distinct_accumulator(type, none_is_null, spill, conventions)
                      : count_accumulator(true, conventions);
    };
    return aggregate;
  }

  Grouping grouping_;
  const BindContext& context_;
  const Conventions& conventions_;
  std::vector<Field> needed_;
  GroupPlan plan_;
};

}  // namespace

Field count_field(std::string name, const Conventions& conventions) {
  Field field = make_field(std::move(name), Type::Integer, conventions);
  if (conventions.kettle) {
    field.format.length = 10;
    field.format.precision = 0;
  }
  return field;
}

GroupPlan plan_grouping(const GroupOptions& options, Grouping grouping,
                        const BindContext& context) {
  return Planner(grouping, context).plan(options);
}

}  // namespace decant
