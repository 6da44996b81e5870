#include "sdk/partitioning.h"
#include "spill/row_buffer.h"
#include "steps/rows/aggregates/aggregation.h"
#include "steps/rows/keys.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct SortedGroupOptions : GroupOptions {
  bool all_rows = false;
  bool number_rows = false;
  std::string number_field = "row_number";
  Text temp_folder;
};

void declare(SortedGroupOptions& group, Options& options) {
  declare_grouping(group, options);
  options.flag(group.all_rows, "all_rows")
      .injected("PASS_ALL_ROWS")
      .help("Passes every row, with its group's aggregates.");
  options.flag(group.number_rows, "number_rows")
      .injected("GROUP_LINE_NUMBER_ENABLED")
      .xml("add_linenr")
      .help("With `all_rows`, adds each row's number within its group, from 1.");
  options.text(group.number_field, "number_field")
      .injected("GROUP_LINE_NUMBER_FIELDNAME")
      .xml("linenr_fieldname")
      .help("The field for that number.");
  options.text(group.temp_folder, "temp_folder")
      .injected("TEMP_DIRECTORY")
      .xml("directory")
      .help("Where a group goes that outgrows `--memory`; $TMPDIR by default.");
  options.passes_over("prefix|ignore_aggregate|field_ignore");
}

bool numbers_rows(const SortedGroupOptions& options) {
  return options.number_rows && !options.number_field.empty();
}

class GroupSorted : public Step {
 public:
  GroupSorted(SortedGroupOptions options, GroupPlan plan, SchemaPtr output,
              const Conventions& conventions)
      : options_(std::move(options)),
        plan_(std::move(plan)),
        output_(std::move(output)),
        starts_(fields_at(*plan_.needed, plan_.keys), conventions,
                "sort it by the keys, or use a group step") {
    for (const Aggregate& result : plan_.results) {
      running_.push_back(result.make_running ? result.make_running() : nullptr);
    }
  }

  void start(StepContext& context) override {
    const SpillSettings spill = spill_settings(context, options_.temp_folder);
    aggregation_.emplace(plan_, spill);
    open_rows_.emplace(spill.budget, spill.folder);
  }

  void consume(const Batch& batch, StepContext& context) override {
    const Batch rows = needed_of(batch);
    const GroupCut cut(rows.rows(), starts_.next(columns_at(rows, plan_.keys), rows.rows()));
    aggregation_->add(cut.head_of(rows), cut.head_groups);
    if (cut.ends_groups) end_groups(cut.head_of(batch), cut.head_groups, context);
    aggregation_->add(cut.tail_of(rows), cut.tail_groups);
    if (options_.all_rows) open_rows_->add(cut.tail_of(batch));
  }

  void finish(StepContext& context) override {
    if (aggregation_->groups() > 0) {
      end_groups({}, {}, context);
    } else if (options_.always_a_row && !options_.all_rows) {
      context.emit(aggregation_->finish(1));
    }
  }

 private:
  Batch needed_of(const Batch& batch) const {
    return batch.selected(plan_.needed, plan_.needed_indexes);
  }

  /// `head` has the rows of these groups that are not in `open_rows_`.
  void end_groups(const Batch& head, const Rows& groups, StepContext& context) {
    const Batch results = aggregation_->finish();
    if (!options_.all_rows) return context.emit(results);
    row_numbers_.assign(results.rows(), 0);
    open_rows_->for_each(
        [&](const Batch& rows) { emit_rows(rows, Rows(rows.rows(), 0), results, context); });
    open_rows_->clear();
    if (!head.empty()) emit_rows(head, groups, results, context);
    for (const auto& running : running_) {
      if (running) running->reset();
    }
  }

  void emit_rows(const Batch& rows, const Rows& groups, const Batch& results, Output& output) {
    const Batch needed = needed_of(rows);
    std::vector<Column> columns;
    columns.reserve(running_.size() + 1);
    for (size_t i = 0; i < running_.size(); ++i) {
      columns.push_back(
          running_[i] ? running_[i]->add(plan_.results[i].values(needed), groups, results.rows())
                      : results.stored()[i].take(groups));
    }
    if (numbers_rows(options_)) {
      ColumnBuilder numbers(Type::Integer, groups.size());
      for (const size_t group : groups) numbers.append_integer(++row_numbers_[group]);
      columns.push_back(numbers.finish());
    }
    output.emit(rows.extended(output_, columns));
  }

  SortedGroupOptions options_;
  GroupPlan plan_;
  SchemaPtr output_;
  GroupStarts starts_;
  std::optional<Aggregation> aggregation_;
  /// The rows so far of the group that has not ended.
  std::optional<RowBuffer> open_rows_;
  std::vector<std::unique_ptr<RunningAccumulator>> running_;
  std::vector<int64_t> row_numbers_;
};

SchemaPtr fields_with_all_rows(const SortedGroupOptions& options, const GroupPlan& plan,
                               const BindContext& context) {
  Schema fields = *context.input();
  for (const Aggregate& result : plan.results) fields.add(result.field);
  if (numbers_rows(options)) fields.add(count_field(options.number_field, context.conventions()));
  return share(std::move(fields));
}

Bound bind(const SortedGroupOptions& options, BindContext& context) {
  if (options.number_rows && !options.all_rows && !context.conventions().kettle) {
    throw Error("bad_option", "\"number_rows\" needs \"all_rows\"")
        .help("add `all_rows: true`, or remove `number_rows`");
  }
  const Grouping grouping = options.all_rows ? Grouping::SortedWithAllRows : Grouping::Sorted;
  const GroupPlan plan = plan_grouping(options, grouping, context);
  const SchemaPtr output =
      options.all_rows ? fields_with_all_rows(options, plan, context) : plan.result_fields;
  return {output, std::make_unique<GroupSorted>(options, plan, output, context.conventions())};
}

Partitioning partitioning(const SortedGroupOptions& options, const Scope& /*scope*/) {
  if (options.by.empty()) return Partitioning::single("all its rows are one group");
  return {Partitioning::Kind::InKeyOrder, options.by};
}

void describe(StepSpec<SortedGroupOptions>& step) {
  step.name = "group_sorted";
  step.kettle = "GroupBy";
  step.family = "Rows";
  step.summary = "Groups an input that is sorted by its keys, and can keep every row.";
  step.example =
      "- group_sorted:\n"
      "    by: account\n"
      "    all_rows: true\n"
      "    aggregates: {name: balance, function: running_sum, field: amount}";
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
