#include "check/file_check.h"

#include <algorithm>

#include "documents/kettle_settings.h"
#include "engine/error_rows.h"
#include "engine/job_plan.h"
#include "engine/plan.h"
#include "engine/run_log.h"
#include "engine/surroundings.h"
#include "options/yaml_options.h"

namespace decant {
namespace {

/// Binds a step to the fields that the steps before it were found to give.
class DryBinding final : public Surrounded<BindContext> {
 public:
  /// `fields` has those of each hop, null where only a run can tell.
  DryBinding(Surroundings surroundings, const Plan& plan, const PlannedStep& step,
             const std::vector<SchemaPtr>& fields)
      : Surrounded(std::move(surroundings)), plan_(plan), step_(step), fields_(fields) {
    enter_step_copy(surroundings_, 0, step.copies);
    for (const size_t hop : step.inputs) {
      knows_fields_ &= fields[hop] != nullptr;
      if (plan.hops[hop].is_info || std::exchange(has_input_, true)) continue;
      if (fields[hop]) input_ = fields[hop];
    }
  }

  /// In Kettle such a step never looks its fields up.
  bool gets_no_rows() const {
    return conventions().kettle && !step_.type->source && input_->size() == 0;
  }
  bool knows_fields() const { return knows_fields_; }

  const SchemaPtr& input() const override { return input_; }
  bool has_input() const override { return has_input_; }
  bool input_was_empty() const override { return !knows_fields_ || gets_no_rows(); }
  SchemaPtr info_fields(std::string_view step) override {
    const SchemaPtr& fields = fields_[plan_.info_hop(step_, step)];
    return fields ? fields : share({});
  }
  std::vector<InputQueue> input_queues() override {
    std::vector<InputQueue> queues;
    for (const size_t hop : step_.inputs) {
      const std::string& from = plan_.steps[plan_.hops[hop].from].step->name;
      queues.push_back({from, info_fields(from)});
    }
    return queues;
  }
  bool has_error_hop() const override { return step_.step->on_error.has_value(); }
  int copy() const override { return 0; }
  int copies() const override { return step_.copies; }
  size_t batch_rows() const override { return 1; }

 private:
  const Plan& plan_;
  const PlannedStep& step_;
  const std::vector<SchemaPtr>& fields_;
  SchemaPtr input_ = share({});
  bool has_input_ = false;
  bool knows_fields_ = true;
};

bool is_about_support(const Diagnostic& problem) { return problem.code.starts_with("unsupported"); }

bool depends_on_the_machine(const Diagnostic& problem) {
  if (is_about_support(problem)) return false;
  for (const char* code :
       {"unset_variable", "windows_path", "unknown_connection", "variable_loop"}) {
    if (problem.code == code) return true;
  }
  return problem.message.find("${") != std::string::npos;
}

Diagnostic caught_in(const graph::Element& element) {
  return current_error().at(element.location).step(element.name).diagnostic();
}

void note_connections(const ElementType* type, const AnyOptions& options, FileCheck& result) {
  if (type == nullptr) return;
  for (std::string& name : texts_with_role(type->options_of(options), Role::Connection)) {
    result.connections.push_back(std::move(name));
  }
}

void note_calls(const ElementType* type, const AnyOptions& options, const graph::Element& element,
                const Surroundings& surroundings, FileCheck& result) {
  if (type == nullptr || !type->check) return;
  try {
    for (Call& call : type->check(options.get(), Surrounded(surroundings.of(element)))) {
      result.calls.push_back({std::move(call), element.name, element.location});
    }
  } catch (const std::exception&) {
    result.problems.push_back(caught_in(element));
  }
}

void bind_step(const Plan& plan, const PlannedStep& step, DryBinding& context,
               std::vector<SchemaPtr>& fields, std::vector<Diagnostic>& problems) {
  try {
    const SchemaPtr output = step.type->bind(step.options.get(), context).output;
    if (!context.knows_fields() || (context.gets_no_rows() && context.has_input())) return;
    SchemaPtr rejected = context.has_input() ? context.input() : output;
    if (step.step->on_error && rejected)
      rejected = ErrorRows(*step.step->on_error, context).fields_for(rejected);
    for (const size_t hop : step.outputs) fields[hop] = plan.hops[hop].is_error ? rejected : output;
  } catch (const std::exception&) {
    const Diagnostic problem = caught_in(*step.step);
    if (problem.code == "unknown_field" && context.gets_no_rows()) return;
    const bool needs_no_fields = problem.code == "windows_path" || problem.code == "bad_script";
    if (context.knows_fields() || is_about_support(problem) || needs_no_fields) {
      problems.push_back(problem);
    }
  }
}

/// Whether rows lead from the step to a variable or to another query's parameters.
bool feeds_a_later_query(const Plan& plan, const std::string& name) {
  for (size_t index = 0; index < plan.steps.size(); ++index) {
    const StepType* type = plan.steps[index].type;
    if (type == nullptr || (type->name != "set_variables" && type->name != "read_table")) continue;
    const std::vector<bool> upstream = plan.upstream_of(index);
    for (size_t other = 0; other < index; ++other) {
      if (upstream[other] && plan.steps[other].step->name == name) return true;
    }
  }
  return false;
}

void note_hand_made_watermarks(const Plan& plan, const TransactionPlan& uses,
                               std::vector<Diagnostic>& problems) {
  for (const PlannedUse& planned : uses.uses) {
    const std::string sql = replace_all(
        join(split(replace_all(to_lower(planned.use.sql), "\n", ""), " "), ""), "\r", "");
    if (planned.use.kind != DatabaseUse::Kind::Query || sql.find("max(") == std::string::npos)
      continue;
    const bool compares_with_it =
        sql.find(">(select") != std::string::npos || sql.find(">=(select") != std::string::npos;
    if (!compares_with_it && !feeds_a_later_query(plan, planned.step)) continue;
    const auto step =
        std::ranges::find(plan.steps, planned.step, [](auto& each) { return each.step->name; });
    problems.push_back(
        {.severity = Severity::Note,
         .code = "hand_made_watermark",
         .message = "if later rows are chosen by this MAX, those that commit late, tie with it or "
                    "are NULL are lost",
         .location = step->step->location,
         .step = planned.step,
         .help = "the step incremental_input and `decant copy --incremental` deliver them"});
  }
}

void check_logging(const Surroundings& surroundings, FileCheck& result) {
  try {
    check_log_tables(Surrounded(surroundings));
  } catch (const std::exception&) {
    result.problems.push_back(current_error().at({result.file}).diagnostic());
  }
}

void check(const graph::Transformation& transformation, const graph::Project& project,
           FileCheck& result) {
  const Surroundings surroundings = enter(transformation, DocumentKind::Transformation, project,
                                          project.variables, project.parameters);
  check_logging(surroundings, result);
  std::vector<Diagnostic>& problems = result.problems;
  const Plan plan = plan_transformation(transformation, Surrounded(surroundings), problems);
  std::vector<SchemaPtr> fields(plan.hops.size());
  TransactionPlan uses{.unique_connections = transformation.unique_connections};
  for (size_t index = 0; index < plan.steps.size(); ++index) {
    const PlannedStep& step = plan.steps[index];
    note_connections(step.type, step.options, result);
    note_calls(step.type, step.options, *step.step, surroundings, result);
    const auto is_its_own = [&](const Diagnostic& each) { return each.step == step.step->name; };
    if (step.type == nullptr || std::ranges::any_of(problems, is_its_own)) continue;
    DryBinding context(surroundings.of(*step.step), plan, step, fields);
    try {
      add_database_uses(plan, index, context, uses);
    } catch (const std::exception&) {
      problems.push_back(caught_in(*step.step));
      continue;
    }
    bind_step(plan, step, context, fields, problems);
  }
  for (size_t hop = 0; hop < fields.size(); ++hop) {
    const auto name_of = [&](size_t step) { return plan.steps[step].step->name; };
    if (!fields[hop]) continue;
    result.hops.push_back({name_of(plan.hops[hop].from), name_of(plan.hops[hop].to), fields[hop]});
  }
  note_hand_made_watermarks(plan, uses, problems);
  for (const Diagnostic& note : explain_commits(uses)) {
    problems.push_back(Error(note).at({transformation.file}).diagnostic());
  }
}

void check(const graph::Job& job, const graph::Project& project, FileCheck& result) {
  result.is_job = true;
  const Surroundings surroundings =
      enter(job, DocumentKind::Job, project, project.variables, project.parameters);
  check_logging(surroundings, result);
  for (const PlannedEntry& planned : plan_job(job, result.problems)) {
    note_connections(planned.type, planned.options, result);
    note_calls(planned.type, planned.options, *planned.entry, surroundings, result);
  }
}

}  // namespace

bool FileCheck::runnable() const {
  return std::ranges::find(problems, Severity::Error, &Diagnostic::severity) == problems.end();
}

FileCheck check_file(const std::string& path, const graph::Project& project) {
  try {
    return check_document(open_document(path, project), project);
  } catch (const std::exception&) {
    return {.file = path,
            .is_job = to_lower(path).ends_with(".kjb"),
            .problems = {current_error().at({path}).diagnostic()}};
  }
}

FileCheck check_document(const AnyDocument& document, const graph::Project& project) {
  const std::string& path = common_part(document).file;
  FileCheck result{.file = path};
  try {
    for (const graph::Connection& connection : common_part(document).connections)
      result.connections.push_back(connection.name);
    std::visit([&](const auto& graph) { check(graph, project, result); }, document);
    for (Diagnostic& problem : result.problems) {
      if (problem.severity == Severity::Error && depends_on_the_machine(problem)) {
        problem.severity = Severity::Warning;
      }
    }
  } catch (const std::exception&) {
    result.problems.push_back(current_error().at({path}).diagnostic());
  }
  return result;
}

}  // namespace decant
