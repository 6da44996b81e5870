#include "base/secrets.h"
#include "db/credentials.h"
#include "expr/java_text.h"
#include "sdk/step.h"
#include "values/conversion.h"

namespace decant {
namespace {

constexpr Choice kScopes[] = {
    {VariableScope::Root, "root_job", "ROOT_JOB|Valid in the root job"},
    {VariableScope::Parent, "job", "PARENT_JOB|Valid in the parent job"},
    {VariableScope::Grandparent, "parent_job", "GP_JOB|Valid in the grand-parent job"},
    {VariableScope::Process, "process", "JVM|Valid in the Java Virtual Machine"},
};

struct SetVariablesOptions {
  struct Variable {
    std::string field;
    std::string name;
    VariableScope scope = VariableScope::Root;
    Text otherwise;
  };
  std::vector<Variable> variables;
  bool use_format = true;
};

void declare_variable(SetVariablesOptions::Variable& variable, Options& options) {
  options.text(variable.name, "name").xml("variable_name").required().help("The variable.");
  options.input_field(variable.field, "field")
      .xml("field_name")
      .required()
      .help("The field with its value. A NULL gives the empty text.");
  options.choice(variable.scope, "scope", kScopes)
      .xml("variable_type")
      .absent("JVM")
      .forgiving()
      .help("The outermost job that sees it.");
  options.text(variable.otherwise, "default")
      .xml("default_value")
      .help("Its value when no row arrives.");
}

void declare(SetVariablesOptions& set, Options& options) {
  options.list(set.variables, "variables", declare_variable)
      .xml("fields/field")
      .required()
      .help("The variables to set.");
  options.flag(set.use_format, "use_format")
      .xml("use_formatting")
      .help("Writes each value by its field's format.");
}

class SetVariables : public Step {
 public:
  SetVariables(const SetVariablesOptions& options, const BindContext& context) : options_(options) {
    if (context.input_was_empty() || !context.has_input()) return;
    for (const auto& variable : options.variables)
      indexes_.push_back(context.input()->index(variable.field));
  }

  void consume(const Batch& batch, StepContext& /*context*/) override {
    if (row_ || batch.rows() > 1) {
      throw Error("too_many_rows", "more than one row arrived, and a variable holds one value")
          .help("reduce them to one, or loop over them with a job entry that runs for each row");
    }
    row_ = batch;
  }

  // Not before the input has ended, so that a failure there sets nothing.
  void finish(StepContext& context) override {
    for (size_t i = 0; i < options_.variables.size(); ++i) {
      const auto& variable = options_.variables[i];
      if (!row_ && variable.otherwise.empty()) continue;
      if (variable.name.empty()) throw Error("missing_option", "variable {} has no name", i + 1);
      const std::string value =
          row_ ? text_of(indexes_[i], context) : context.resolve(variable.otherwise);
      context.set_variable(variable.name, value, variable.scope);
      const bool is_secret =
          names_a_secret(variable.name) || !db::strip_passwords(value).passwords.empty();
      context.log().basic(
          message("Set variable {} to value [{}]", variable.name, is_secret ? "***" : value));
    }
    if (row_) context.emit(*row_);
  }

 private:
  std::string text_of(size_t index, const Scope& scope) const {
    const Field& field = row_->field(index);
    if (options_.use_format)
      return TextPrinter(field, scope.conventions()).print(row_->value(0, index));
    return std::string(
        expr::compatible_text(field, scope.conventions())(row_->column(index)).text(0));
  }

  const SetVariablesOptions& options_;
  std::vector<size_t> indexes_;
  std::optional<Batch> row_;
};

Bound bind(const SetVariablesOptions& options, BindContext& context) {
  return {context.input(), std::make_unique<SetVariables>(options, context)};
}

void describe(StepSpec<SetVariablesOptions>& step) {
  step.name = "set_variables";
  step.kettle = "SetVariable";
  step.family = "Variables and results";
  step.summary = "Sets variables from its one row, for the job entries that follow.";
  step.example = "- set_variables:\n    - {name: LAST_DAY, field: day}";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
