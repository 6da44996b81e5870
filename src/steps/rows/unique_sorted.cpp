#include "sdk/partitioning.h"
#include "steps/rows/duplicates.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

struct UniqueKey {
  std::string name;
  bool ignore_case = false;
};

struct SortedUniqueOptions {
  std::vector<UniqueKey> by;
  bool count = false;
  std::string count_field = "count";
  DuplicateOptions duplicates;
};

void declare_key(UniqueKey& key, Options& options) {
  options.input_field(key.name, "name").required().help("The field.");
  options.flag(key.ignore_case, "ignore_case")
      .xml("case_insensitive")
      .absent("Y")
      .help("Capital and small letters are equal.");
}

void declare(SortedUniqueOptions& unique, Options& options) {
  options.list(unique.by, "by", declare_key)
      .xml("fields/field")
      .help("The keys, by which the input must be sorted. By default, all fields.");
  options.flag(unique.count, "count").xml("count_rows").help("Adds how many rows had those keys.");
  options.text(unique.count_field, "count_field").help("The field for that number.");
  declare_duplicates(unique.duplicates, options);
}

class SortedUnique : public Step {
 public:
  SortedUnique(SchemaPtr output, Rows keys, bool counts, Duplicates duplicates,
               const Conventions& conventions)
      : output_(std::move(output)),
        keys_(std::move(keys)),
        counts_(counts),
        duplicates_(std::move(duplicates)),
        starts_(fields_at(*output_, keys_), conventions,
                "sort it by the keys, or use a unique step") {}

  void consume(const Batch& batch, StepContext& context) override {
    Rows firsts = starts_.next(columns_at(batch, keys_), batch.rows());
    if (!std::exchange(has_rows_, true)) firsts.insert(firsts.begin(), 0);
    duplicates_.take_others(batch, firsts, context);
    if (counts_) return count(batch, std::move(firsts), context);
    context.emit((firsts.size() == batch.rows() ? batch : batch.take(firsts)).relabelled(output_));
  }

  void finish(StepContext& context) override { end_open_group(context); }

 private:
  void count(const Batch& batch, Rows firsts, Output& output) {
    open_rows_ += firsts.empty() ? batch.rows() : firsts.front();
    if (firsts.empty()) return;
    end_open_group(output);
    ColumnBuilder counts(Type::Integer, firsts.size());
    for (size_t i = 1; i < firsts.size(); ++i) {
      counts.append_integer(static_cast<int64_t>(firsts[i] - firsts[i - 1]));
    }
    open_ = batch.slice(firsts.back(), 1);
    open_rows_ = batch.rows() - firsts.back();
    firsts.pop_back();
    output.emit(batch.take(firsts).extended(output_, std::vector{counts.finish()}));
  }

  void end_open_group(Output& output) {
    if (open_.empty()) return;
    const Column count = Column::repeat(Value::of_integer(static_cast<int64_t>(open_rows_)), 1);
    output.emit(open_.extended(output_, {&count, 1}));
  }

  SchemaPtr output_;
  Rows keys_;
  bool counts_;
  Duplicates duplicates_;
  GroupStarts starts_;
  bool has_rows_ = false;
  /// The first row of the group that has not ended, and how many it has.
  Batch open_;
  size_t open_rows_ = 0;
};

Bound bind(const SortedUniqueOptions& options, BindContext& context) {
  Schema fields = *context.input();
  std::vector<std::string> names;
  for (const UniqueKey& key : options.by) {
    const size_t index = fields.index(key.name);
    Field field = fields[index];
    field.ordering.ignore_case = key.ignore_case;
    fields.replace(index, std::move(field));
    names.push_back(key.name);
  }
  const Rows keys = indexes_or_all(fields, names);
  if (options.count)
    fields.add(copy_of(new_counter("count", context), options.count_field, context));
  const SchemaPtr output = share(std::move(fields));
  const Duplicates duplicates(options.duplicates, names, "UNR001", context);
  return {output, std::make_unique<SortedUnique>(output, keys, options.count, duplicates,
                                                 context.conventions())};
}

Partitioning partitioning(const SortedUniqueOptions& options, const Scope& /*scope*/) {
  if (options.by.empty()) return Partitioning::single("it names no keys");
  Partitioning how{Partitioning::Kind::InKeyOrder};
  for (const UniqueKey& key : options.by) how.keys.push_back(key.name);
  how.as_compared = [&options](Field& key, size_t index) {
    for (const UniqueKey& each : options.by) {
      if (equals_ignoring_case(each.name, options.by[index].name)) {
        key.ordering.ignore_case = each.ignore_case;
      }
    }
  };
  return how;
}

void describe(StepSpec<SortedUniqueOptions>& step) {
  step.name = "unique_sorted";
  step.kettle = "Unique";
  step.family = "Rows";
  step.summary = "Keeps the first of adjacent rows with equal keys, and can count them.";
  step.example = "- unique_sorted: {by: customer_id, count: true}";
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
