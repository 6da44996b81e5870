#include <algorithm>

#include "sdk/step.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"
#include "values/conversion.h"
#include "values/exact_numbers.h"
#include "values/unicode.h"

namespace decant {
namespace {

struct UnpivotField {
  std::string name;
  std::string label;
  std::string into = "value";
};

struct UnpivotOptions {
  std::vector<UnpivotField> fields;
  std::string label_field = "field";
};

void declare_field(UnpivotField& field, Options& options) {
  options.input_field(field.name, "name").required().injected("NAME").help("The field that goes.");
  options.text(field.label, "label")
      .xml("value")
      .injected("VALUE")
      .help("Each label gives a row. By default it is the field's name.");
  options.text(field.into, "into")
      .xml("norm")
      .injected("NORMALISED")
      .help("The field that gets its value in that row.");
}

void declare(UnpivotOptions& unpivot, Options& options) {
  options.list(unpivot.fields, "fields", declare_field)
      .xml("fields/field")
      .required()
      .help("The fields to turn into rows.");
  options.text(unpivot.label_field, "label_field")
      .xml("typefield")
      .help("The field for the label.");
}

/// A new field, and for each label the input field that fills it, or kNoRow.
struct Target {
  Field field;
  Rows sources;
};

struct Plan {
  std::vector<std::string> labels;
  std::vector<Target> targets;
  Rows kept;
  SchemaPtr kept_fields;
  SchemaPtr output;
  Conventions conventions;
};

size_t place_of(const std::string& text, std::vector<std::string>& known) {
  const size_t place = std::ranges::find(known, text) - known.begin();
  if (place == known.size()) known.push_back(text);
  return place;
}

/// Lazy text stays text where all sources read alike.
bool stays_as_stored(const Batch& batch, const Target& target) {
  return std::ranges::all_of(target.sources, [&](size_t source) {
    if (source == kNoRow) return true;
    const Field& field = batch.field(source);
    return field.lazy && target.field.lazy && batch.stored()[source].type() == Type::String &&
           field.type == target.field.type && field.format == target.field.format;
  });
}

/// The values for the first label, then those for the second, and so on.
Column stacked(const Batch& batch, const Target& target, const Conventions& conventions) {
  const bool as_text = stays_as_stored(batch, target);
  const Type type = target.field.type;
  std::vector<Column> parts;
  for (const size_t source : target.sources) {
    if (source == kNoRow) {
      parts.push_back(Column::nulls(as_text ? Type::String : type, batch.rows()));
    } else if (as_text) {
      parts.push_back(batch.stored()[source]);
    } else if (batch.field(source).type == type) {
      parts.push_back(batch.column(source));
    } else {
      if (!conventions.kettle && type == Type::Number && batch.field(source).type == Type::Integer)
        require_exact_numbers(batch.column(source), batch.field(source).name);
      parts.push_back(
          Converter(batch.field(source), type, conventions).convert(batch.column(source)));
    }
  }
  return Column::concatenate(parts);
}

Batch unpivot(const Batch& batch, const Plan& plan) {
  Rows repeated;
  Rows within_stack;
  ColumnBuilder labels(Type::String, batch.rows() * plan.labels.size());
  for (size_t row = 0; row < batch.rows(); ++row) {
    for (size_t label = 0; label < plan.labels.size(); ++label) {
      repeated.push_back(row);
      within_stack.push_back(label * batch.rows() + row);
      labels.append_text(plan.labels[label]);
    }
  }
  std::vector<Column> columns = {labels.finish()};
  for (const Target& target : plan.targets) {
    columns.push_back(stacked(batch, target, plan.conventions).take(within_stack));
  }
  return batch.selected(plan.kept_fields, plan.kept).take(repeated).extended(plan.output, columns);
}

/// No BatchMap, whose many output rows would be held until their turn.
class Unpivot : public Step {
 public:
  explicit Unpivot(Plan plan) : plan_(std::move(plan)) {}

  void consume(const Batch& batch, StepContext& context) override {
    if (plan_.labels.empty()) return;
    const size_t kept_bytes = row_bytes(batch.selected(plan_.kept_fields, plan_.kept));
    const size_t step =
        std::max<size_t>(1, rows_per_batch(kept_bytes, context.batch_rows()) / plan_.labels.size());
    for (size_t first = 0; first < batch.rows(); first += step) {
      context.emit(unpivot(batch.slice(first, std::min(step, batch.rows() - first)), plan_));
    }
  }

 private:
  Plan plan_;
};

/// Kettle passes values on under the first one's type, whatever their own. Here the field gets a
/// type that holds them all.
void widen(Field& target, const Field& source, const Scope& scope) {
  if (target.type == source.type) return;
  Type type = Type::String;
  if (are_kin(target.type, source.type)) {
    type = std::max(target.type, source.type);
  }
  if (type != target.type)
    target = copy_of(make_field("", type, scope.conventions()), target.name, scope);
}

void plan_targets(const UnpivotOptions& options, const BindContext& context, Plan& plan) {
  const Schema& input = *context.input();
  std::vector<std::string> names;
  for (const UnpivotField& field : options.fields) {
    place_of(field.label.empty() ? field.name : field.label, plan.labels);
    if (place_of(field.into, names) < plan.targets.size()) continue;
    plan.targets.push_back({copy_of(input[input.index(field.name)], field.into, context)});
  }
  for (Target& target : plan.targets) target.sources.assign(plan.labels.size(), kNoRow);
  Rows filled(plan.labels.size());
  for (const UnpivotField& field : options.fields) {
    const size_t label = place_of(field.label.empty() ? field.name : field.label, plan.labels);
    // Kettle fills the new fields from the left, whichever one a line names.
    const size_t place = plan.conventions.kettle ? filled[label]++ : place_of(field.into, names);
    if (place >= plan.targets.size() || plan.targets[place].sources[label] != kNoRow) {
      throw Error("bad_option", "two fields with the label {} go into {}",
                  quoted_value(plan.labels[label]), quoted_value(field.into))
          .field(field.name);
    }
    Target& target = plan.targets[place];
    target.sources[label] = input.index(field.name);
    widen(target.field, input[target.sources[label]], context);
  }
}

Bound bind(const UnpivotOptions& options, BindContext& context) {
  const Schema& input = *context.input();
  const bool kettle = context.conventions().kettle;
  Plan plan{.conventions = context.conventions()};
  plan_targets(options, context, plan);
  Rows gone;
  for (const UnpivotField& field : options.fields) gone.push_back(input.index(field.name));
  plan.kept = indexes_except(input, gone);
  plan.kept_fields = share(Schema(fields_at(input, plan.kept)));

  std::vector<Field> added = {{.name = options.label_field, .origin = context.name()}};
  for (const std::string& label : plan.labels) {
    int& length = added.front().format.length;
    if (kettle) length = std::max(length, static_cast<int>(java_length(label)));
  }
  for (const Target& target : plan.targets) added.push_back(target.field);
  // Kettle adds before it removes, so the name of a field that goes is still taken.
  const SchemaPtr all = extended(kettle ? input : *plan.kept_fields, added);
  plan.output = kettle ? share(Schema(fields_at(*all, indexes_except(*all, gone)))) : all;

  return {plan.output, std::make_unique<Unpivot>(plan)};
}

void describe(StepSpec<UnpivotOptions>& step) {
  step.name = "unpivot";
  step.kettle = "Normaliser";
  step.family = "Rows";
  step.summary = "Turns fields into rows, each with a label and a value.";
  step.example = "- unpivot: {fields: [jan, feb, mar], label_field: month}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
