#include "base/properties.h"
#include "sdk/entry.h"

namespace decant {
namespace {

constexpr Choice kScopes[] = {
    {VariableScope::Parent, "job", "CURRENT_JOB"},
    {VariableScope::Grandparent, "parent_job", "PARENT_JOB"},
    {VariableScope::Root, "root_job", "ROOT_JOB"},
    {VariableScope::Process, "process", "JVM"},
};

struct SetVariablesOptions {
  struct Variable {
    Text name;
    Text value;
    VariableScope scope = VariableScope::Parent;
  };
  std::vector<Variable> variables;
  Text file;
  VariableScope file_scope = VariableScope::Parent;
  bool resolve = true;
};

void declare_variable(SetVariablesOptions::Variable& variable, Options& options) {
  options.text(variable.name, "name").xml("variable_name").required().help("The variable.");
  options.text(variable.value, "value").xml("variable_value").help("Its value.");
  options.choice(variable.scope, "scope", kScopes)
      .xml("variable_type")
      .absent("JVM")
      .forgiving()
      .help("The outermost job that sees it.");
}

void declare(SetVariablesOptions& set, Options& options) {
  options.list(set.variables, "variables", declare_variable)
      .xml("fields/field")
      .help("The variables to set, in this order.");
  options.text(set.file, "file")
      .xml("filename")
      .role(Role::Path)
      .help("A Java properties file in UTF-8, whose entries are set first.");
  options.choice(set.file_scope, "file_scope", kScopes)
      .xml("file_variable_type")
      .absent("JVM")
      .forgiving()
      .help("The outermost job that sees those.");
  options.flag(set.resolve, "resolve")
      .xml("replacevars")
      .help("Replaces variables in the names and values now, instead of where they are used.");
}

void run(const SetVariablesOptions& options, EntryContext& context, Result& result) {
  const auto set = [&](const Text& name, const Text& value, VariableScope scope) {
    if (name.empty()) return;
    context.set_variable(options.resolve ? context.resolve(name) : name.raw,
                         options.resolve ? context.resolve(value) : value.raw, scope);
  };
  if (!context.resolve(options.file).empty()) {
    for (const auto& [name, value] : read_properties(context.path(options.file), "UTF-8")) {
      set(name, value, options.file_scope);
    }
  }
  for (const auto& variable : options.variables) set(variable.name, variable.value, variable.scope);
  result.success = true;
}

void describe(EntrySpec<SetVariablesOptions>& entry) {
  entry.name = "set_variables";
  entry.kettle = "SET_VARIABLES";
  entry.family = "Jobs";
  entry.summary = "Sets variables for the entries that follow.";
  entry.example = "- set_variables:\n    - {name: REGION, value: north}";
  entry.implement(declare, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
