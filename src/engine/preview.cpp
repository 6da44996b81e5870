#include "engine/preview.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "base/cancellation.h"
#include "engine/surroundings.h"
#include "engine/transformation_run.h"
#include "sdk/step.h"

namespace decant {
namespace {

/// Later steps need the field that it may fill.
constexpr std::string_view kWithholdsItsOwnFile = "write_json";

const graph::Step& find_step(const graph::Transformation& transformation, std::string_view name) {
  std::vector<std::string> names;
  for (const graph::Step& step : transformation.steps) {
    if (equals_ignoring_case(step.name, name)) return step;
    names.push_back(step.name);
  }
  throw Error("unknown_step", "no step is named \"{}\"", name)
      .at({transformation.file})
      .help(did_you_mean(name, names))
      .help("the steps are " + join(names, ", "));
}

/// In lower case, the step's own among them.
std::set<std::string> feeding_steps(const graph::Transformation& transformation,
                                    const graph::Step& last) {
  std::set<std::string> names = {to_lower(last.name)};
  for (size_t known = 0; std::exchange(known, names.size()) != names.size();) {
    for (const graph::Hop& hop : transformation.hops) {
      if (hop.enabled && names.contains(to_lower(hop.to))) names.insert(to_lower(hop.from));
    }
  }
  return names;
}

void make_pass_through(graph::Step& step) {
  step.type = "pass";
  step.syntax = Syntax::Yaml;
  step.settings = {};
}

/// The steps that feed `last`, with a stand-in at the end of each hop that leaves them, so that
/// rows are dealt out and routed as in a real run.
graph::Transformation harmless_part(const graph::Transformation& whole, const graph::Step& last,
                                    const Log& log) {
  const std::set<std::string> needed = feeding_steps(whole, last);
  graph::Transformation part = whole;
  part.problems.clear();
  std::erase_if(part.hops, [&](const graph::Hop& hop) {
    return !hop.enabled || !needed.contains(to_lower(hop.from));
  });
  for (graph::Step& step : part.steps) {
    step.drawn = needed.contains(to_lower(step.name));
    if (!step.drawn) make_pass_through(step);
  }
  withhold_side_effects(part, log);
  return part;
}

/// Whether a step that could write has options by which it only looks up.
bool only_looks_up(const StepType& type, const graph::Step& step,
                   const graph::Transformation& transformation) {
  if (!type.rehearses || !type.database_uses) return false;
  const graph::Project none;
  try {
    const Surrounded scope(enter(transformation, DocumentKind::Transformation, none, {}, {}));
    const std::vector<DatabaseUse> uses = type.database_uses(type.read_or_throw(step).get(), scope);
    return uses.size() == 1 && uses.front().kind == DatabaseUse::Kind::Lookup;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void withhold_side_effects(graph::Transformation& transformation, const Log& log) {
  for (graph::Step& step : transformation.steps) {
    const StepType* type = find_step_type(step.type, step.syntax);
    if (type == nullptr || !type->side_effects || type->source) continue;
    if (type->name == kWithholdsItsOwnFile || only_looks_up(*type, step, transformation)) continue;
    log.warn(
        message("step \"{}\" only passes its rows on, since a preview changes nothing", step.name));
    make_pass_through(step);
  }
}

std::optional<std::vector<Batch>> preview_step(const graph::Transformation& transformation,
                                               std::string_view step, size_t rows, Launch launch) {
  const graph::Step& last = find_step(transformation, step);
  std::stop_source enough;
  const OnStop on_interrupt(launch.stop, [&] { enough.request_stop(); });
  std::mutex mutex;
  std::vector<Batch> batches;
  size_t missing = rows;
  launch.stop = enough.get_token();
  launch.purpose = Purpose::Preview;
  launch.tap = [&](const std::string& name, const Batch& batch) {
    const std::scoped_lock lock(mutex);
    if (name != last.name || missing == 0) return;
    batches.push_back(batch.slice(0, std::min(missing, batch.rows())));
    missing -= batches.back().rows();
    if (missing == 0) enough.request_stop();
  };
  const Result result = run_transformation(harmless_part(transformation, last, launch.log), launch);
  if (!result.success && missing > 0) return std::nullopt;
  return batches;
}

}  // namespace decant
