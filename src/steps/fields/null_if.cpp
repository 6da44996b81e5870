#include "steps/fields/replacement.h"
#include "values/comparison.h"

namespace decant {
namespace {

struct Rule {
  std::string name;
  Text value;
};

struct NullIfOptions {
  std::vector<Rule> rules;
};

void declare_rule(Rule& rule, Options& options) {
  options.input_field(rule.name, "name")
      .injected("FIELDNAME")
      .required()
      .help("The field to test.");
  options.text(rule.value, "value")
      .injected("FIELDVALUE")
      .help("The value that becomes NULL. Kettle's behaviour resolves no variables in it.");
}

void declare(NullIfOptions& values, Options& options) {
  options.list(values.rules, "fields", declare_rule)
      .xml("fields/field")
      .help("The fields, each with its value.");
}

Bound bind(const NullIfOptions& options, BindContext& context) {
  const Conventions& conventions = context.conventions();
  Edits edits(context);
  for (const Rule& rule : options.rules) {
    const size_t index = context.input()->index(rule.name);
    const Field& field = (*context.input())[index];
    const Replacement sought(conventions.kettle ? rule.value.raw : context.resolve(rule.value),
                             field.format.mask, {field.name, field.type}, conventions);
    edits.overwrite(index);
    edits.then([index, comparer = Comparer(field, field, conventions),
                value = Column::repeat(sought.value(), 1)](Draft& draft) {
      const Column column = draft.column(index);
      const std::vector<int8_t> order = comparer.compare(column, value);
      Rows rows(column.size());
      for (size_t row = 0; row < rows.size(); ++row) rows[row] = order[row] == 0 ? kNoRow : row;
      draft.set(index, column.take(rows));
    });
  }
  return edits.finish("");
}

void describe(StepSpec<NullIfOptions>& step) {
  step.name = "null_if";
  step.kettle = "NullIf";
  step.family = "Fields";
  step.summary = "Turns a chosen value into NULL.";
  step.example = "- null_if:\n    - {name: country, value: n/a}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
