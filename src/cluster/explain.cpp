#include "cluster/explain.h"

#include "cluster/stage_plan.h"
#include "engine/inclusion.h"

namespace decant::cluster {
namespace {

using Kind = Partitioning::Kind;

std::string how_it_runs(const Partitioning& how) {
  const std::string keys = how.keys.empty() ? "no key, so into one task" : join(how.keys, ", ");
  switch (how.kind) {
    case Kind::Reads:
      return "each task reads a part";
    case Kind::Writes:
      return "each task writes a part in a folder";
    case Kind::ByKey:
      return message("shuffle by {}{}", keys,
                     how.before_shuffle ? ", after partial results where those are exact" : "");
    case Kind::Sorts:
      return "shuffle by ranges of " + keys;
    case Kind::InKeyOrder:
      return message("ranges of {} if the rows prove sorted, and else one task", keys);
    default:
      return "row by row";
  }
}

std::string inputs_of(const Plan& plan, const StagePlan& stages, size_t step) {
  std::string text;
  for (const size_t index : plan.steps[step].inputs) {
    const PlannedHop& hop = plan.hops[index];
    if (stages.stays_in_cluster(hop)) continue;
    const std::string writer = plan.steps[hop.from].name();
    text += stages.is_broadcast(hop) ? message("; the rows of \"{}\" are broadcast", writer)
                                     : message("; the driver sends the rows of \"{}\"", writer);
  }
  return text;
}

}  // namespace

std::string explain(const graph::Transformation& transformation, const graph::Project& project,
                    const Settings& settings, bool in_job) {
  const Surroundings around = enter(transformation, DocumentKind::Transformation, project,
                                    project.variables, project.parameters);
  std::vector<Diagnostic> problems;
  Plan plan = plan_transformation(transformation, Surrounded(around), problems);
  include_transformations(plan, around, problems);
  for (const Diagnostic& problem : problems) {
    if (problem.severity == Severity::Error) throw Error(problem);
  }
  const StagePlan stages = plan_stages(plan, around, settings, in_job);

  std::string text = message("{}\n", transformation.file);
  for (size_t stage = 0; stage < stages.stages.size(); ++stage) {
    text += message("  Stage {}\n", stage + 1);
    for (const size_t step : stages.stages[stage]) {
      text += message("    {}: {}{}\n", plan.steps[step].name(), how_it_runs(stages.steps[step]),
                      inputs_of(plan, stages, step));
    }
  }
  std::string kept;
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    if (!stages.in_tasks(step))
      kept += message("    {}: {}\n", plan.steps[step].name(), stages.steps[step].why);
  }
  return kept.empty() ? text : text + "  In a single task, on the driver\n" + kept;
}

}  // namespace decant::cluster
