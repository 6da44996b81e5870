#include <algorithm>
#include <set>

#include "db/database.h"
#include "graph/document.h"
#include "options/field_options.h"
#include "script/review.h"
#include "script/row_script.h"
#include "script/usage.h"
#include "sdk/database_link.h"
#include "sdk/step.h"
#include "sdk/transactions.h"
#include "values/conversion.h"

namespace decant {
namespace {

enum class When { EachRow, Start, End, Loaded };
constexpr Choice kWhen[] = {{When::EachRow, "each_row", "0"},
                            {When::Start, "start", "1"},
                            {When::End, "end", "2"},
                            {When::Loaded, "loaded", "-1"}};
/// What a script is called that has no tab of its own, by When.
constexpr std::array<const char*, 3> kPlainNames = {"transform", "start", "end"};

struct Tab {
  std::string name;
  When when = When::EachRow;
  std::string code;
};

struct ScriptField {
  std::string name;
  TypeOrNone type = TypeOrNone::String;
  std::string rename;
  bool replace = false;
  int length = -1;
  int precision = -1;
};

struct ScriptOptions {
  /// By When.
  std::array<std::string, 3> code;
  std::vector<ScriptField> fields;
  std::vector<Tab> tabs;
  bool compatible = false;
};

void declare_tab(Tab& tab, Options& options) {
  options.text(tab.name, "name").xml("jsScript_name").injected("SCRIPT_NAME").help("Its name.");
  options.choice(tab.when, "when", kWhen).xml("jsScript_type").help("When it runs.");
  options.text(tab.code, "code")
      .xml("jsScript_script")
      .role(Role::JavaScript)
      .injected("SCRIPT")
      .help("Its JavaScript.");
}

void declare_field(ScriptField& field, Options& options) {
  options.text(field.name, "name").injected("FIELD_NAME").help("A variable that the script sets.");
  options.choice(field.type, "type", kTypeOrNoneChoices)
      .injected("FIELD_TYPE")
      .help("The field's type.");
  options.text(field.rename, "rename")
      .injected("FIELD_RENAME_TO")
      .help("The field's name, if it is not the variable's.");
  options.flag(field.replace, "replace")
      .injected("FIELD_REPLACE")
      .help("Takes the place of the input field of either name.");
  options.number(field.length, "length").injected("FIELD_LENGTH").help("The field's length.");
  options.number(field.precision, "precision")
      .injected("FIELD_PRECISION")
      .help("The field's precision.");
}

/// In a Kettle file it is a tab, which `lift_tabs` finds.
CustomOption code_option(ScriptOptions& values, When when) {
  const auto index = static_cast<size_t>(when);
  std::string& code = values.code[index];
  return {.read =
              [&code](const Node& node, Syntax syntax) {
                if (syntax == Syntax::Yaml) code = node.text;
              },
          .write =
              [&code, index](Node& node, Syntax syntax) {
                if (code.empty()) return;
                if (syntax == Syntax::Yaml) {
                  node = Node::scalar("", code);
                  return;
                }
                Node& tab = node.add_at("jsScripts/jsScript");
                tab.add_at("jsScript_type", std::string(kWhen[index].kettle));
                tab.add_at("jsScript_name", kPlainNames[index]);
                tab.add_at("jsScript_script", code);
              },
          .json_schema = R"({"type":"string"})"};
}

bool loads_tabs(const std::string& code) { return code.find("LoadScriptFromTab") != code.npos; }

/// Turns tabs into the plain options, unless their names matter.
void lift_tabs(ScriptOptions& values, const Node& element) {
  if (const std::string only = element.text_at("script"); !only.empty()) {
    values.tabs.clear();
    values.code[0] = only;
  }
  const bool names_matter = std::ranges::any_of(values.tabs, loads_tabs, &Tab::code);
  for (size_t index = 0; index < values.code.size(); ++index) {
    const auto when = static_cast<When>(index);
    if (std::ranges::count(values.tabs, when, &Tab::when) != 1) continue;
    const auto tab = std::ranges::find(values.tabs, when, &Tab::when);
    if (names_matter && tab->name != kPlainNames[index]) continue;
    values.code[index] = tab->code;
    values.tabs.erase(tab);
  }
}

void declare(ScriptOptions& values, Options& options) {
  const auto code = [&](std::string_view key, When when, std::string_view help) {
    options.custom(key, code_option(values, when)).xml("").role(Role::JavaScript).help(help);
  };
  code("code", When::EachRow, "JavaScript that runs for each row, whose fields are variables.");
  options.list(values.fields, "fields", declare_field)
      .xml("fields/field")
      .help("The variables that become fields.");
  code("start", When::Start, "Runs before the first row.");
  code("end", When::End, "Runs after the last row.");
  options.list(values.tabs, "tabs", declare_tab)
      .xml("jsScripts/jsScript")
      .help("Named scripts, for `LoadScriptFromTab`. Of those for one time, the last runs.");
  options.flag(values.compatible, "compatible")
      .absent("Y")
      .injected("COMPATIBILITY_MODE")
      .help("Fields are Kettle 2's Value objects, read as `name.getString()`.");
  options.passes_over("script|optimizationLevel");
  options.after_kettle([&values](const Node& element) { lift_tabs(values, element); });
}

script::RowScriptPlan plan_scripts(const ScriptOptions& options) {
  script::RowScriptPlan plan{.compatible = options.compatible};
  const std::array<script::Source*, 3> places = {&plan.each_row, &plan.start, &plan.end};
  for (size_t i = 0; i < places.size(); ++i) *places[i] = {kPlainNames[i], options.code[i]};
  for (const Tab& tab : options.tabs) {
    if (tab.when != When::Loaded) *places[static_cast<size_t>(tab.when)] = {tab.name, tab.code};
  }
  if (std::ranges::any_of(plan.all_scripts(), loads_tabs, &script::Source::text)) {
    for (const Tab& tab : options.tabs) plan.tabs.push_back({tab.name, tab.code});
  }
  return plan;
}

void plan_fields(const ScriptOptions& options, BindContext& context, script::RowScriptPlan& plan) {
  const Conventions& conventions = context.conventions();
  Schema output = *context.input();
  for (const ScriptField& wanted : options.fields) {
    if (wanted.name.empty()) throw Error("missing_option", "a field of the script has no name");
    if (wanted.type == TypeOrNone::None) {
      throw Error("missing_option", "the field \"{}\" has no type", wanted.name);
    }
    const std::string& name = wanted.rename.empty() ? wanted.name : wanted.rename;
    Field field = make_field(name, type_or(wanted.type, Type::String), conventions);
    size_t index = output.size();
    if (wanted.replace) {
      index = output.index(output.find(wanted.name) ? wanted.name : name);
      const Field& old = output[index];
      field.name = old.name;
      // Kettle keeps the old mask even for another type.
      if (conventions.kettle || old.type == field.type) field.format = old.format;
    }
    field.format.length = wanted.length;
    field.format.precision = wanted.precision;
    field.origin = context.name();
    if (wanted.replace) {
      output.replace(index, field);
    } else {
      output.add(field);
    }
    plan.results.push_back({wanted.name, index});
  }
  plan.input = context.input();
  plan.output = share(std::move(output));
}

/// The connections that `fireToDB` may name. Its SQL is unknown, so each statement commits by
/// itself, as in Kettle.
std::vector<DatabaseUse> database_uses(const ScriptOptions& options, const Scope& scope) {
  const std::vector<script::Source> scripts = plan_scripts(options).all_scripts();
  const auto named = script::Usage(scripts).first_arguments("fireToDB");
  std::set<std::string> names;
  if (named) {
    names.insert(named->begin(), named->end());
  } else {
    for (const graph::Connection& each : scope.document().connections) names.insert(each.name);
  }
  std::vector<DatabaseUse> uses;
  for (const std::string& name : names) {
    try {
      scope.address(name);
    } catch (const Error&) {
      if (named) throw;
      continue;
    }
    uses.push_back(
        {.kind = DatabaseUse::Kind::OpaqueSql, .connection = name, .sql = "CALL script"});
  }
  return uses;
}

class ScriptStep : public Step {
 public:
  ScriptStep(script::RowScriptPlan plan, std::vector<DatabaseUse> uses)
      : plan_(std::move(plan)), uses_(std::move(uses)), links_(uses_.size()) {}

  void start(StepContext& context) override {
    script::Host host = script::host_within(context);
    variables_ = context.variables();
    host.variables = [this]() -> const Variables& { return variables_; };
    host.set_variable = [this, &context](auto& name, auto& value, char scope) {
      set_variable(name, value, scope, context);
    };
    host.permits = [this, &context](auto& change, bool needs_answer) {
      return permits(change, needs_answer, context);
    };
    host.is_trial = context.purpose() == Purpose::Trial;
    host.query = [this, &context](auto& name, auto& sql) { return query(name, sql, context); };
    script::RowOutlet outlet{.emit = [&context](const Batch& batch) { context.emit(batch); },
                             .batch_rows = context.batch_rows(),
                             .copy = context.copy()};
    if (context.has_error_hop()) {
      outlet.reject = [&context](const Batch& row, const Rejection& rejection) {
        context.reject(row, {rejection});
      };
    }
    script_.emplace(plan_, std::move(host), std::move(outlet));
  }

  void consume(const Batch& batch, StepContext& context) override {
    if (aborted_ || script_->process(batch)) return;
    aborted_ = true;
    context.stop_quietly();
  }

  void finish(StepContext& /*context*/) override {
    if (!aborted_) script_->finish();
  }

 private:
  void set_variable(const std::string& name, const std::string& value, char scope,
                    StepContext& context);
  bool permits(const std::string& change, bool needs_answer, StepContext& context);
  std::vector<Batch> query(const std::string& connection, const std::string& sql,
                           StepContext& context);

  script::RowScriptPlan plan_;
  std::vector<DatabaseUse> uses_;
  std::vector<std::unique_ptr<DatabaseLink>> links_;
  std::optional<script::RowScript> script_;
  Variables variables_;
  std::string last_change_;
  bool aborted_ = false;
};

void ScriptStep::set_variable(const std::string& name, const std::string& value, char scope,
                              StepContext& context) {
  variables_.set(name, value);
  if (scope == 't') return;
  if (scope == 's' || scope == 'r') {
    return context.set_variable(name, value,
                                scope == 's' ? VariableScope::Process : VariableScope::Root);
  }
  try {
    context.set_variable(name, value, VariableScope::Parent);
    if (scope == 'g') context.set_variable(name, value, VariableScope::Grandparent);
  } catch (const Error& error) {
    // Unlike Set Variables, a script goes as far up as there are jobs.
    if (error.code() != "no_such_job") throw;
  }
}

bool ScriptStep::permits(const std::string& change, bool needs_answer, StepContext& context) {
  const bool is_new = std::exchange(last_change_, change) != change;
  if (context.purpose() == Purpose::Run) {
    if (is_new) context.cannot_undo("had its script " + change);
    return true;
  }
  const std::string_view run = context.purpose() == Purpose::Preview ? "preview" : "trial";
  if (needs_answer) {
    throw Error("side_effect", "the script needs to {}, which a {} must not do", change, run);
  }
  if (is_new) context.log().warn(message("the script does not {} in a {}", change, run));
  return false;
}

std::vector<Batch> ScriptStep::query(const std::string& connection, const std::string& sql,
                                     StepContext& context) {
  const auto use = std::ranges::find_if(uses_, [&](const DatabaseUse& each) {
    return equals_ignoring_case(each.connection.raw, connection);
  });
  if (use == uses_.end()) {
    // A URL may hold a password.
    const bool is_url = connection.find(':') != std::string::npos;
    throw Error("unknown_connection",
                "{} is neither a connection of this file nor written out in the call of fireToDB",
                is_url ? "the URL" : quoted_value(connection));
  }
  const size_t nth = use - uses_.begin();
  if (!links_[nth]) links_[nth] = context.transactions().link(context.name(), nth);
  Turn turn(*links_[nth]);
  return script::read_all(*turn.database().query(sql));
}

Bound bind(const ScriptOptions& options, BindContext& context) {
  script::RowScriptPlan plan = plan_scripts(options);
  script::review(plan.all_scripts(), {.has_java_fields = options.compatible});
  plan_fields(options, context, plan);
  return {plan.output, std::make_unique<ScriptStep>(plan, database_uses(options, context))};
}

void describe(StepSpec<ScriptOptions>& step) {
  step.name = "script";
  step.kettle = "ScriptValueMod";
  step.family = "Code";
  step.summary = "Runs JavaScript for each row, and makes fields of its variables.";
  step.example =
      "- script:\n    code: const total = price * quantity;\n"
      "    fields: [{name: total, type: number}]";
  step.filters = true;
  step.implement(declare, bind);
  step.uses_databases(database_uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
