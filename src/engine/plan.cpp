#include "engine/plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/waits.h"
#include "options/yaml_options.h"

namespace decant {
namespace {

constexpr int kMostCopies = 256;
constexpr int kMostThreads = 10'000;

struct Edge {
  size_t from;
  size_t to;
  auto operator<=>(const Edge&) const = default;
};

bool names(const std::vector<std::string>& list, std::string_view name) {
  return std::ranges::any_of(list, [&](auto& each) { return equals_ignoring_case(each, name); });
}

/// The enabled hops, and whether each step runs. As in Kettle, a step whose hops are all disabled
/// does not, and one without any hop does.
std::vector<Edge> enabled_hops(const graph::Transformation& transformation,
                               std::vector<bool>& runs) {
  std::map<std::string, size_t> by_name;
  for (const graph::Step& step : transformation.steps) {
    by_name.emplace(to_lower(step.name), runs.size());
    runs.push_back(step.drawn);
  }
  std::vector<Edge> edges;
  std::set<Edge> seen;
  for (const graph::Hop& hop : transformation.hops) {
    const auto from = by_name.find(to_lower(hop.from));
    const auto to = by_name.find(to_lower(hop.to));
    if (from == by_name.end() || to == by_name.end()) continue;
    runs[from->second] = runs[to->second] = false;
    const Edge edge{from->second, to->second};
    if (hop.enabled && seen.insert(edge).second) edges.push_back(edge);
  }
  for (const Edge& edge : edges) runs[edge.from] = runs[edge.to] = true;
  return edges;
}

/// Steps on or after a loop are left out.
std::vector<size_t> feeding_order(const std::vector<Edge>& edges, const std::vector<bool>& runs) {
  std::vector<int> unplaced_inputs(runs.size());
  std::vector<std::vector<size_t>> next(runs.size());
  for (const Edge& edge : edges) {
    ++unplaced_inputs[edge.to];
    next[edge.from].push_back(edge.to);
  }
  std::vector<size_t> order;
  for (size_t step = 0; step < runs.size(); ++step) {
    if (runs[step] && unplaced_inputs[step] == 0) order.push_back(step);
  }
  for (size_t placed = 0; placed < order.size(); ++placed) {
    for (const size_t step : next[order[placed]]) {
      if (--unplaced_inputs[step] == 0) order.push_back(step);
    }
  }
  return order;
}

PlannedStep plan_step(const graph::Step& step, const StepType* type, const Scope& scope,
                      std::vector<Diagnostic>& problems) {
  PlannedStep planned{.step = &step, .type = type};
  if (planned.type == nullptr) {
    std::vector<std::string> known;
    for (const StepType* each : step_types()) known.emplace_back(each->name);
    problems.push_back(unknown_type(step, "step", known));
    return planned;
  }
  planned.options = planned.type->read(step, problems);
  try {
    const int64_t copies = scope.resolve_integer(step.copies, 1, "the number of copies");
    if (copies < 1 || copies > kMostCopies) {
      throw Error("limit", "a step runs in 1 to {} copies, not {}", kMostCopies, copies);
    }
    planned.copies = static_cast<int>(copies);
  } catch (Error& error) {
    problems.push_back(error.at(step.location).step(step.name).diagnostic());
  }
  return planned;
}

void classify_hops(Plan& plan) {
  for (PlannedStep& planned : plan.steps) {
    const auto& on_error = planned.step->on_error;
    std::vector<std::string> targets;
    std::vector<std::string> infos;
    if (planned.type != nullptr) {
      const Options options = planned.type->options_of(planned.options);
      targets = texts_with_role(options, Role::TargetStep);
      infos = texts_with_role(options, Role::InfoStep);
    }
    for (const size_t index : planned.outputs) {
      PlannedHop& hop = plan.hops[index];
      const std::string& to = plan.steps[hop.to].step->name;
      hop.is_error = on_error && equals_ignoring_case(on_error->target, to);
      hop.is_target = names(targets, to);
    }
    for (const size_t index : planned.inputs) {
      plan.hops[index].is_info = names(infos, plan.steps[plan.hops[index].from].step->name);
    }
  }
}

}  // namespace

void mark_survivors(Plan& plan) {
  for (PlannedStep& planned : plan.steps) {
    planned.survives_failure =
        !planned.inputs.empty() && std::ranges::all_of(planned.inputs, [&](size_t index) {
          const PlannedHop& hop = plan.hops[index];
          return hop.is_error || plan.steps[hop.from].survives_failure;
        });
  }
  // Each row that such a step gets goes on to an Abort, with no filter on the way.
  std::vector<bool> leads_to_abort(plan.steps.size());
  for (size_t index = plan.steps.size(); index-- > 0;) {
    PlannedStep& planned = plan.steps[index];
    if (planned.type == nullptr || planned.inputs.empty()) continue;
    leads_to_abort[index] = planned.type->aborts;
    if (planned.type->aborts || planned.type->filters || planned.outputs.empty()) continue;
    if (declares_role(planned.type->options_of(planned.options), Role::TargetStep)) continue;
    // The query or the file that a row names may hold nothing.
    if (planned.type->source && planned.type->name != "mapping_input") continue;
    leads_to_abort[index] = std::ranges::all_of(planned.outputs, [&](size_t hop) {
      const PlannedHop& next = plan.hops[hop];
      return !next.is_error && !next.is_info && leads_to_abort[next.to];
    });
    planned.leads_to_abort = leads_to_abort[index];
    planned.survives_failure |= leads_to_abort[index];
  }
}

std::vector<bool> Plan::upstream_of(size_t step) const {
  std::vector<bool> upstream(steps.size());
  for (size_t index = step + 1; index-- > 0;) {
    if (index != step && !upstream[index]) continue;
    for (const size_t hop : steps[index].inputs) upstream[hops[hop].from] = true;
  }
  return upstream;
}

size_t Plan::info_hop(const PlannedStep& reader, std::string_view name) const {
  for (const size_t hop : reader.inputs) {
    if (equals_ignoring_case(steps[hops[hop].from].step->name, name)) return hop;
  }
  if (name.empty()) throw Error("missing_hop", "the step that this one reads from is not chosen");
  throw Error("missing_hop", "this step reads from step \"{}\", but no hop leads from there", name)
      .help("draw or enable that hop");
}

Plan plan_transformation(const graph::Transformation& transformation, const Scope& scope,
                         std::vector<Diagnostic>& problems, const PlannedTypes* own_types) {
  problems.insert(problems.end(), transformation.problems.begin(), transformation.problems.end());
  std::vector<bool> runs;
  const std::vector<Edge> edges = enabled_hops(transformation, runs);

  Plan plan;
  std::map<size_t, size_t> places;
  int threads = 0;
  for (const size_t step : feeding_order(edges, runs)) {
    places[step] = plan.steps.size();
    const graph::Step& written = transformation.steps[step];
    const StepType* type = own_types != nullptr && own_types->contains(written.type)
                               ? &own_types->at(written.type)
                               : find_step_type(written.type, written.syntax);
    plan.steps.push_back(plan_step(written, type, scope, problems));
    threads += plan.steps.back().copies;
  }
  if (threads > kMostThreads) {
    problems.push_back(Error("limit", "a transformation runs at most 10,000 step copies")
                           .at({transformation.file})
                           .diagnostic());
  }
  for (const Edge& edge : edges) {
    if (!places.contains(edge.from) || !places.contains(edge.to)) {
      const graph::Step& step = transformation.steps[edge.to];
      problems.push_back(Error("hop_loop", "the hops that lead to this step go round in a loop")
                             .at(step.location)
                             .step(step.name)
                             .help("remove one of them; only a job can loop")
                             .diagnostic());
      break;
    }
    plan.steps[places[edge.from]].outputs.push_back(plan.hops.size());
    plan.steps[places[edge.to]].inputs.push_back(plan.hops.size());
    plan.hops.push_back({places[edge.from], places[edge.to]});
  }
  classify_hops(plan);
  mark_survivors(plan);
  plan_waits(plan, problems);
  return plan;
}

void add_database_uses(const Plan& plan, size_t step, const Scope& scope, TransactionPlan& uses) {
  const PlannedStep& planned = plan.steps[step];
  if (planned.type == nullptr) return;
  if (planned.type->runs_children) uses.step_with_children = planned.name();
  if (!planned.type->database_uses) return;
  std::vector<std::string> upstream;
  const std::vector<bool> is_upstream = steps_before(plan, step);
  for (size_t other = 0; other < plan.steps.size(); ++other) {
    if (is_upstream[other]) upstream.push_back(plan.steps[other].name());
  }
  for (const DatabaseUse& use : planned.type->database_uses(planned.options.get(), scope)) {
    uses.uses.push_back({.use = use,
                         .address = scope.address(use.connection),
                         .step = planned.name(),
                         .survives_failure = planned.survives_failure,
                         .upstream = upstream,
                         .leads_to_abort = planned.leads_to_abort,
                         .location = planned.step->location});
  }
}

Diagnostic unknown_type(const graph::Element& element, std::string_view kind,
                        const std::vector<std::string>& yaml_names) {
  Error error(message("unsupported_{}", kind), "decant has no {} of type {}", kind, element.type);
  if (element.syntax == Syntax::Yaml) error.help(did_you_mean(element.type, yaml_names));
  if (element.type == "UserDefinedJavaClass") {
    error.help("decant runs no Java classes; use a Java expression, JavaScript or a plug-in");
  }
  return error.at(element.location)
      .step(element.name)
      .help("`decant steps` lists the types that it has")
      .diagnostic();
}

}  // namespace decant
