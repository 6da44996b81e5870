#include "sdk/step.h"
#include "steps/rows/keys.h"
#include "steps/rows/merging.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

struct DiffOptions {
  std::string old_step;
  std::string new_step;
  std::vector<std::string> keys;
  std::vector<std::string> values;
  std::string flag_field = "change";
};

void declare(DiffOptions& diff, Options& options) {
  options.text(diff.old_step, "old")
      .xml("reference")
      .role(Role::InfoStep)
      .required()
      .help("The step with the rows as they were.");
  options.text(diff.new_step, "new")
      .xml("compare")
      .role(Role::InfoStep)
      .required()
      .help("The step with the rows as they are. It must give the same fields.");
  options.texts(diff.keys, "keys")
      .xml("keys/key")
      .required()
      .injected("KEY_FIELDS")
      .help("What identifies a row. Both inputs must be sorted by these.");
  options.texts(diff.values, "values")
      .xml("values/value")
      .injected("VALUE_FIELDS")
      .help("The fields to compare. By default all others are, but with Kettle's behaviour none.");
  options.text(diff.flag_field, "flag_field")
      .injected("FLAG_FIELD")
      .help("The field that says `identical`, `changed`, `new` or `deleted`.");
}

struct Plan {
  SchemaPtr fields;
  SchemaPtr output;
  Rows keys;
  Rows values;
};

Plan plan_for(const SchemaPtr& fields, const DiffOptions& options, const Scope& scope) {
  Plan plan{fields, extended(*fields, {new_field(options.flag_field, Type::String, scope)})};
  // An input that ends without rows may never say what its fields are.
  if (fields->size() == 0) return plan;
  plan.keys = indexes_of(*fields, options.keys);
  const bool all = options.values.empty() && !scope.conventions().kettle;
  plan.values = all ? indexes_except(*fields, plan.keys) : indexes_of(*fields, options.values);
  return plan;
}

/// Kettle compares values as an earlier sort did, so it may miss a change of letter case.
KeyEncoder value_encoder(const std::vector<Field>& values, const Conventions& conventions) {
  return conventions.kettle ? KeyEncoder(values, conventions)
                            : exact_key_encoder(values, conventions);
}

/// One input, with the values to compare of its batch at hand.
struct Side {
  SortedInput rows;
  uint32_t number;
  std::optional<Column> values;
};

class Comparison {
 public:
  Comparison(Plan plan, SortedInput::Source old_rows, SortedInput::Source new_rows,
             const DiffOptions& options, StepContext& context)
      : plan_(std::move(plan)),
        context_(context),
        value_encoder_(
            value_encoder(fields_at(*plan_.fields, plan_.values), context.conventions())),
        old_{input(options.old_step, std::move(old_rows)), 0},
        new_{input(options.new_step, std::move(new_rows)), 1} {}

  void run() {
    const bool identical_from_old =
        context_.conventions().kettle &&
        context_.variables().is_on(
            "KETTLE_COMPATIBILITY_MERGE_ROWS_USE_REFERENCE_STREAM_WHEN_IDENTICAL");
    old_.rows.load();
    new_.rows.load();
    while (old_.rows.has_row() || new_.rows.has_row()) {
      int order = old_.rows.has_row() ? -1 : 1;
      if (old_.rows.has_row() && new_.rows.has_row())
        order = old_.rows.key().compare(new_.rows.key());
      if (order < 0) {
        add(old_, "deleted");
      } else if (order > 0) {
        add(new_, "new");
      } else if (values_of(old_) == values_of(new_)) {
        add(identical_from_old ? old_ : new_, "identical");
      } else {
        add(new_, "changed");
      }
      if (order <= 0) advance(old_);
      if (order >= 0) advance(new_);
    }
  }

 private:
  SortedInput input(const std::string& step, SortedInput::Source source) const {
    return {{step, plan_.fields},
            std::move(source),
            plan_.keys,
            fields_at(*plan_.fields, plan_.keys),
            context_.conventions()};
  }

  std::string_view values_of(Side& side) const {
    const Batch& batch = side.rows.batch();
    if (!side.values)
      side.values = value_encoder_.encode(columns_at(batch, plan_.values), batch.rows());
    return side.values->text(side.rows.row());
  }

  void add(const Side& side, std::string_view flag) {
    chosen_.push_back({side.number, static_cast<uint32_t>(side.rows.row())});
    flags_.append_text(flag);
  }

  void advance(Side& side) {
    if (side.rows.is_at_last_row()) {
      flush();
      side.values.reset();
    }
    side.rows.advance();
  }

  void flush() {
    if (chosen_.empty()) return;
    // An input without rows must not make the other's lazy text convert.
    const Batch& one = (old_.rows.batch().empty() ? new_ : old_).rows.batch();
    const Batch& two = (new_.rows.batch().empty() ? old_ : new_).rows.batch();
    const Batch rows = Gatherer(std::vector{one, two}).batch(plan_.fields, chosen_);
    context_.emit(rows.extended(plan_.output, std::vector{flags_.finish()}));
    chosen_.clear();
  }

  Plan plan_;
  StepContext& context_;
  KeyEncoder value_encoder_;
  Side old_;
  Side new_;
  std::vector<RowAddress> chosen_;
  ColumnBuilder flags_{Type::String};
};

void compare(const DiffOptions& options, StepContext& context) {
  std::optional<Batch> old_rows = context.read_info(options.old_step);
  std::optional<Batch> new_rows = context.read_info(options.new_step);
  if (!old_rows && !new_rows) return;
  if (old_rows && new_rows) {
    require_same_fields({options.old_step, old_rows->schema()},
                        {options.new_step, new_rows->schema()}, true);
  }
  const SchemaPtr fields = old_rows ? old_rows->schema() : new_rows->schema();
  const auto source = [&](const std::string& step, std::optional<Batch>& first) {
    return [&] {
      const std::optional<Batch> batch = first ? std::exchange(first, {}) : context.read_info(step);
      return batch ? std::optional(batch->relabelled(fields)) : std::nullopt;
    };
  };
  Comparison(plan_for(fields, options, context), source(options.old_step, old_rows),
             source(options.new_step, new_rows), options, context)
      .run();
}

Bound bind(const DiffOptions& options, BindContext& context) {
  if (equals_ignoring_case(options.old_step, options.new_step)) {
    throw Error("bad_option", "a comparison needs two different steps to read from");
  }
  const InputQueue before{options.old_step, context.info_fields(options.old_step)};
  const InputQueue after{options.new_step, context.info_fields(options.new_step)};
  const bool knows_both = before.fields->size() > 0 && after.fields->size() > 0;
  // Kettle minds other fields only once both have given a row.
  if (knows_both && !context.conventions().kettle) require_same_fields(before, after, true);
  const Plan plan =
      plan_for(before.fields->size() > 0 ? before.fields : after.fields, options, context);
  return produce(plan.output, [options](StepContext& running) { compare(options, running); });
}

void describe(StepSpec<DiffOptions>& step) {
  step.name = "diff";
  step.kettle = "MergeRows";
  step.family = "Rows";
  step.summary =
      "Compares two sorted inputs, and flags each row as identical, changed, new or deleted.";
  step.example = "- diff: {old: yesterday, new: today, keys: id}";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
