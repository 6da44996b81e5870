#include <algorithm>

#include "sdk/partitioning.h"
#include "spill/key_table.h"
#include "steps/rows/aggregates/aggregation.h"
#include "steps/rows/java_map_order.h"
#include "steps/rows/keys.h"

namespace decant {
namespace {

/// Groups get their numbers from a hash table. Once that has used its part of the budget it takes
/// no new keys, and the rows of other groups are sorted and grouped at the end. So no group is
/// ever computed in pieces, and results do not depend on the budget.
class Group : public Step {
 public:
  Group(GroupPlan plan, bool always_a_row, bool orders_as_java, const Conventions& conventions)
      : plan_(std::move(plan)),
        always_a_row_(always_a_row),
        orders_as_java_(orders_as_java),
        sorts_all_(std::ranges::any_of(plan_.results, &Aggregate::grows)),
        encoder_(exact_key_encoder(fields_at(*plan_.needed, plan_.keys), conventions)) {}

  void start(StepContext& context) override {
    share_.emplace(context.memory());
    aggregation_.emplace(plan_, spill_settings(context));
    postponed_.emplace(spill_settings(context));
  }

  void consume(const Batch& batch, StepContext& /*context*/) override {
    has_rows_ = true;
    const Batch rows = batch.selected(plan_.needed, plan_.needed_indexes).converted();
    const Column keys = encoder_.encode(columns_at(rows, plan_.keys), rows.rows());
    const Rows groups = is_full_ ? table_.find(keys) : table_.insert(keys);
    if (sorts_all_) {
      postponed_->add(rows, numbered_keys(groups, keys));
    } else if (is_full_) {
      add_or_postpone(rows, keys, groups);
    } else {
      aggregation_->add(rows, groups);
    }
    // Arrays double as they grow, and the results are a copy. The rest is left to the sort.
    constexpr size_t kHeadroom = 3;
    const size_t bytes = table_.bytes() + aggregation_->bytes();
    share_->hold(kHeadroom * bytes);
    is_full_ = is_full_ || share_->should_spill();
    share_->hold(bytes);
  }

  void finish(StepContext& context) override {
    if (!has_rows_) return always_a_row_ ? context.emit(row_for_no_input()) : void();
    if (orders_as_java_ && !is_full_) in_java_order_.emplace(spill_settings(context));
    table_groups_ = std::exchange(table_, {}).size();
    emit_groups(context);
    share_->hold(0);
    KeyBoundaries boundaries;
    postponed_->drain_with_keys([&](const Batch& rows, const Column& keys) {
      Rows starts = boundaries.next(keys);
      if (aggregation_->groups() == 0) starts.erase(starts.begin());
      const GroupCut cut(rows.rows(), starts);
      aggregation_->add(cut.head_of(rows), cut.head_groups);
      if (cut.ends_groups) emit_groups(context);
      aggregation_->add(cut.tail_of(rows), cut.tail_groups);
    });
    emit_groups(context);
    if (in_java_order_) in_java_order_->drain([&](const Batch& rows) { context.emit(rows); });
  }

 private:
  void add_or_postpone(const Batch& rows, const Column& keys, const Rows& groups) {
    Rows known;
    Rows known_groups;
    Rows others;
    for (size_t row = 0; row < groups.size(); ++row) {
      (groups[row] == kNoRow ? others : known).push_back(row);
      if (groups[row] != kNoRow) known_groups.push_back(groups[row]);
    }
    aggregation_->add(rows.take(known), known_groups);
    postponed_->add(rows.take(others), keys.take(others));
  }

  void emit_groups(StepContext& context) {
    const Batch results = aggregation_->finish();
    for (size_t first = 0; first < results.rows(); first += context.batch_rows()) {
      const Batch part =
          results.slice(first, std::min(context.batch_rows(), results.rows() - first));
      if (in_java_order_) {
        const auto keys = std::span(part.stored()).first(plan_.keys.size());
        in_java_order_->add(part, java_map_order(keys, part.rows(), table_groups_));
      } else {
        context.emit(part);
      }
    }
  }

  Batch row_for_no_input() const {
    std::vector<Value> values;
    values.reserve(plan_.results.size());
    for (const Aggregate& result : plan_.results) {
      values.push_back(result.counts ? Value::of_integer(0) : Value(result.field.type));
    }
    return Batch::of_row(plan_.result_fields, values);
  }

  GroupPlan plan_;
  bool always_a_row_;
  bool orders_as_java_;
  /// Results that grow with their rows are made one group after another.
  bool sorts_all_;
  KeyEncoder encoder_;
  KeyTable table_;
  bool is_full_ = false;
  bool has_rows_ = false;
  std::optional<MemoryShare> share_;
  std::optional<Aggregation> aggregation_;
  std::optional<Sorter> postponed_;
  std::optional<Sorter> in_java_order_;
  size_t table_groups_ = 0;
};

Bound bind(const GroupOptions& options, BindContext& context) {
  const GroupPlan plan = plan_grouping(options, Grouping::InMemory, context);
  return {plan.result_fields,
          std::make_unique<Group>(plan, options.always_a_row, context.conventions().kettle,
                                  context.conventions())};
}

// On a cluster, each group also keeps the position of its first row.

/// The name of that field in rows that are groups already.
constexpr std::string_view kOfPartialGroup = "position of a partial group";

GroupPlan plan_with_position(GroupOptions options, const BindContext& context) {
  const std::string& position = context.input()->fields().back().name;
  options.aggregates.push_back({position, Function::FirstRow, position});
  return plan_grouping(options, Grouping::InMemory, context);
}

/// What makes the very same result of the results of consecutive rows. Numbers would round
/// otherwise.
std::optional<Function> merger_of(Function function, const Aggregate& result) {
  if (result.null_is_zero) return std::nullopt;
  switch (function) {
    case Function::Sum:
      return result.field.type == Type::Number ? std::nullopt : std::optional(function);
    case Function::Count:
    case Function::CountRows:
      return Function::Sum;
    case Function::Min:
    case Function::Max:
    case Function::FirstRow:
    case Function::LastRow:
      return function;
    default:
      return std::nullopt;
  }
}

/// Has each sum whose field is of the type `from` made by another accumulator, as a `to`.
void replace_sums(GroupPlan& plan, const GroupOptions& options, Type from, Type to,
                  AccumulatorPtr (*make)()) {
  Schema fields = *plan.result_fields;
  for (size_t i = 0; i < options.aggregates.size(); ++i) {
    const size_t place = options.by.size() + i;
    if (options.aggregates[i].function != Function::Sum || fields[place].type != from) continue;
    Aggregate& sum = plan.results[place];
    sum.field = fields[place];
    sum.field.type = to;
    sum.make = [make](const SpillSettings&) { return make(); };
    fields.replace(place, sum.field);
  }
  plan.result_fields = share(std::move(fields));
}

Bound bind_before_shuffle(const GroupOptions& options, BindContext& context) {
  if (context.input_was_empty()) return produce(context.input(), [](StepContext&) {});
  GroupPlan plan = plan_with_position(options, context);
  bool merges = !context.variables().is_on(kSumsAreNumbers);
  for (size_t i = 0; i < options.aggregates.size(); ++i) {
    merges &=
        merger_of(options.aggregates[i].function, plan.results[options.by.size() + i]).has_value();
  }
  if (!merges) {
    return map_batches(plan.needed, [plan](const Batch& batch, Output& output) {
      output.emit(batch.selected(plan.needed, plan.needed_indexes));
    });
  }
  Schema fields = *plan.result_fields;
  fields.replace(fields.size() - 1, {std::string(kOfPartialGroup), Type::Integer});
  plan.result_fields = share(std::move(fields));
  replace_sums(plan, options, Type::Integer, Type::Binary, partial_sum_accumulator);
  return {plan.result_fields, std::make_unique<Group>(plan, false, false, context.conventions())};
}

Bound bind_after_shuffle(const GroupOptions& options, BindContext& context) {
  const Schema& input = *context.input();
  const bool merges = input.fields().back().name == kOfPartialGroup;
  GroupOptions merging = options;
  for (size_t i = 0; merges && i < options.aggregates.size(); ++i) {
    AggregateOptions& aggregate = merging.aggregates[i];
    const Field& partial = input[options.by.size() + i];
    aggregate.subject = partial.name;
    // The plan would convert a partial sum of Integers, but takes a row's value as it is.
    const bool is_wide = aggregate.function == Function::Sum && partial.type == Type::Binary;
    aggregate.function = is_wide ? Function::LastRow : *merger_of(aggregate.function, {});
  }
  GroupPlan plan = plan_with_position(merging, context);
  if (merges) {
    plan.result_fields = context.input();
    replace_sums(plan, options, Type::Binary, Type::Integer, merged_sum_accumulator);
  }
  return {plan.result_fields,
          std::make_unique<Group>(plan, options.always_a_row, false, context.conventions())};
}

Partitioning partitioning(const GroupOptions& options, const Scope& scope) {
  Partitioning how{
      .kind = Partitioning::Kind::ByKey,
      .keys = options.by,
      .before_shuffle = [&](BindContext& context) { return bind_before_shuffle(options, context); },
      .after_shuffle = [&](BindContext& context) { return bind_after_shuffle(options, context); }};
  if (!scope.conventions().kettle) return how;
  how.order = [&options](const Batch& rows, uint64_t total) {
    return java_map_order(std::span(rows.stored()).first(options.by.size()), rows.rows(), total);
  };
  return how;
}

void describe(StepSpec<GroupOptions>& step) {
  step.name = "group";
  step.kettle = "MemoryGroupBy";
  step.family = "Rows";
  step.summary =
      "Gives a row for each group of equal keys, in the order in which they first came as long as "
      "they fit in memory. Kettle's behaviour gives them in Kettle's order.";
  step.example =
      "- group:\n"
      "    by: country\n"
      "    aggregates:\n"
      "      - {name: orders, function: count_rows}\n"
      "      - {name: total, function: sum, field: amount}";
  step.implement(declare_grouping, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
