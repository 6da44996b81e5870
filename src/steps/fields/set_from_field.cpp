#include "steps/fields/edits.h"

namespace decant {
namespace {

struct Rule {
  Text name;
  Text from;
};

struct SetFromFieldOptions {
  std::vector<Rule> rules;
};

void declare_rule(Rule& rule, Options& options) {
  options.text(rule.name, "name")
      .role(Role::InputField)
      .injected("FIELD_NAME")
      .required()
      .help("The field to set.");
  options.text(rule.from, "from")
      .xml("replaceby")
      .role(Role::InputField)
      .injected("REPLACE_BY_FIELD_VALUE")
      .required()
      .help("The field whose value it gets, which has the same type.");
}

void declare(SetFromFieldOptions& values, Options& options) {
  options.list(values.rules, "fields", declare_rule)
      .xml("fields/field")
      .help("The fields to set, in order: a later one sees the new value of an earlier one.");
}

Bound bind(const SetFromFieldOptions& options, BindContext& context) {
  const Schema& input = *context.input();
  Edits edits(context);
  for (const Rule& rule : options.rules) {
    const size_t target = edits.overwrite(input.index(context.resolve(rule.name)));
    const size_t source = input.index(context.resolve(rule.from));
    if (input[source].type != input[target].type) {
      throw Error("bad_type", "\"{}\" has the type {}, and \"{}\" has the type {}",
                  input[target].name, type_name(input[target].type), input[source].name,
                  type_name(input[source].type))
          .help("give both one type in an earlier step");
    }
    edits.then([target, source](Draft& draft) { draft.set(target, draft.column(source)); });
  }
  return edits.finish("SetValueField001");
}

void describe(StepSpec<SetFromFieldOptions>& step) {
  step.name = "set_from_field";
  step.kettle = "SetValueField";
  step.family = "Fields";
  step.summary = "Gives a field the value of another.";
  step.example = "- set_from_field:\n    - {name: ship_to, from: bill_to}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
