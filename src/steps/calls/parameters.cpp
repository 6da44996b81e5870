#include "steps/calls/parameters.h"

#include "values/conversion.h"

namespace decant {
namespace {

using Item = PassedParameters::Item;

constexpr std::string_view kListHelp = "Values for its parameters and variables.";
constexpr std::string_view kOthersHelp = "Its other parameters take this transformation's values.";

void declare_fixed_item(Item& item, Options& options) {
  options.text(item.name, "name").xml("variable").required().help("The parameter or variable.");
  options.text(item.value, "value").xml("input").help("Its value.");
}

void declare_row_item(Item& item, Options& options) {
  declare_fixed_item(item, options);
  options.input_field(item.field, "field")
      .help("The field that holds its value. `value` applies where that is blank.");
}

std::string value_of(const Item& item, const Batch* row, const Scope& scope) {
  std::string value = scope.resolve(item.value);
  if (trim(item.field).empty() || row == nullptr) {
    return trim(value).empty() ? scope.variables().get(item.name).value_or(value) : value;
  }
  const bool may_be_missing = scope.conventions().kettle && !trim(value).empty();
  if (may_be_missing && !row->schema()->find(item.field)) return value;
  const size_t index = row->schema()->index(item.field);
  std::string text =
      TextPrinter(row->field(index), scope.conventions()).print(row->value(0, index));
  return trim(text).empty() ? value : text;
}

}  // namespace

void declare_fixed_parameters(PassedParameters& parameters, Options& options) {
  options.list(parameters.items, "parameters", declare_fixed_item)
      .xml("mappings/parameters/variablemapping")
      .help(kListHelp);
  options.flag(parameters.pass_others, "pass_parameters")
      .xml("mappings/parameters/inherit_all_vars")
      .help(kOthersHelp);
}

void declare_row_parameters(PassedParameters& parameters, Options& options) {
  options.list(parameters.items, "parameters", declare_row_item)
      .xml("parameters/variablemapping")
      .help(kListHelp);
  options.flag(parameters.pass_others, "pass_parameters")
      .xml("parameters/inherit_all_vars")
      .help(kOthersHelp);
}

Child child_with(const PassedParameters& parameters, const graph::Document& callee,
                 const Batch* row, const Scope& scope) {
  Child child{.variables = scope.variables(), .log = scope.log()};
  for (const graph::Parameter& declared : callee.parameters) {
    const auto inherited = scope.variables().get(declared.name);
    if (inherited && parameters.pass_others) child.parameters[declared.name] = *inherited;
    child.variables.unset(declared.name);
  }
  for (const Item& item : parameters.items) {
    if (item.name.empty()) continue;
    const std::string value = value_of(item, row, scope);
    child.variables.set(item.name, value);
    child.parameters[item.name] = value;
  }
  return child;
}

}  // namespace decant
