#include "steps/fields/replacement.h"

namespace decant {
namespace {

struct Rule {
  std::string name;
  ReplacementOptions with;
  bool clear = false;
};

struct SetValueOptions {
  std::vector<Rule> rules;
  bool variables = true;
};

void declare_rule(Rule& rule, Options& options) {
  options.input_field(rule.name, "name")
      .injected("FIELD_NAME")
      .required()
      .help("The field to set.");
  options.text(rule.with.value, "value").injected("REPLACE_VALUE").help("Its value in every row.");
  options.text(rule.with.mask, "format")
      .xml("mask")
      .injected("REPLACE_MASK")
      .help("The pattern that the value is read by. By default, the field's.");
  options.flag(rule.with.empty_string, "empty_string")
      .xml("set_empty_string")
      .injected("EMPTY_STRING")
      .help("The empty string, which Kettle's behaviour would read as NULL.");
  options.flag(rule.clear, "clear").yaml_only().help("Sets it to NULL.");
}

void declare(SetValueOptions& values, Options& options) {
  options.list(values.rules, "fields", declare_rule)
      .xml("fields/field")
      .help("The fields, each with its value.");
  options.flag(values.variables, "variables")
      .xml("usevar")
      .injected("USE_VARIABLE")
      .help("Resolves variables in the values.");
}

Replacement replacement_of(const Rule& rule, const Field& field, bool variables,
                           const Scope& scope) {
  if (rule.clear) return {"", "", field, {.kettle = true}};
  if (variables || rule.with.empty_string) return {rule.with, field, scope};
  return {rule.with.value.raw, rule.with.mask.raw, field, scope.conventions()};
}

Bound bind(const SetValueOptions& options, BindContext& context) {
  Edits edits(context);
  std::vector<bool> is_set(context.input()->size());
  for (const Rule& rule : options.rules) {
    const size_t index = edits.overwrite(context.input()->index(rule.name));
    if (is_set[index]) throw Error("bad_option", "\"{}\" is set twice", rule.name);
    is_set[index] = true;
    const Field& field = edits.fields()[index];
    edits.then([index, type = field.type,
                with = replacement_of(rule, field, options.variables, context)](Draft& draft) {
      ColumnBuilder out(type, draft.rows());
      while (out.size() < draft.rows()) with.append_to(out, draft);
      draft.set(index, out.finish());
    });
  }
  return edits.finish("SVC001");
}

void describe(StepSpec<SetValueOptions>& step) {
  step.name = "set_value";
  step.kettle = "SetValueConstant";
  step.family = "Fields";
  step.summary = "Gives fields that the rows already have one value each.";
  step.example =
      "- set_value:\n    - {name: status, value: archived}\n    - {name: email, clear: true}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
