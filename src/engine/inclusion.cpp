#include "engine/inclusion.h"

#include <algorithm>

#include "engine/preview.h"
#include "engine/waits.h"
#include "sdk/inclusion.h"

namespace decant {
namespace {

using Port = Inclusion::Port;

constexpr int kDeepest = 20;
constexpr size_t kMostSteps = 10'000;

Bound bind_gate(const Port& port, BindContext& context) {
  if (!context.has_input()) return produce(nullptr, [](StepContext&) {});
  const SchemaPtr fields = port.rename ? port.rename(*context.input()) : context.input();
  return map_batches(fields, [fields](const Batch& batch, Output& output) {
    output.emit(batch.relabelled(fields));
  });
}

const StepType& gate_type() {
  static const StepType type = [] {
    StepSpec<Port> gate;
    gate.row_wise = true;
    gate.implement([](Port&, Options&) {}, bind_gate);
    return StepType(gate);
  }();
  return type;
}

/// The steps at the edge of an included transformation, by the outer step that each serves.
struct Gates {
  std::vector<std::pair<std::string, size_t>> ports;
  /// Ends a hop that no port takes.
  std::optional<size_t> dead_end;

  std::vector<size_t> serving(const std::string& outer) const {
    std::vector<size_t> named;
    std::vector<size_t> unnamed;
    for (const auto& [name, gate] : ports) {
      if (equals_ignoring_case(name, outer)) named.push_back(gate);
      if (name.empty()) unnamed.push_back(gate);
    }
    if (!named.empty()) return named;
    return unnamed.empty() ? std::vector{*dead_end} : unnamed;
  }
};

class Includer {
 public:
  explicit Includer(std::vector<Diagnostic>& problems) : problems_(problems) {}

  /// Appends a plan's steps. Returns where those went that include nothing, by lower-case name.
  std::map<std::string, size_t> add(const Plan& part, const Surroundings& around,
                                    const std::shared_ptr<const Included>& within, int depth) {
    std::map<std::string, size_t> places;
    std::vector<Gates> entrances(part.steps.size());
    std::vector<Gates> exits(part.steps.size());
    for (size_t index = 0; index < part.steps.size(); ++index) {
      PlannedStep step = part.steps[index];
      step.within = within;
      try {
        if (includes(step)) {
          expand(part, step, around, depth, entrances[index], exits[index]);
          continue;
        }
      } catch (const std::exception&) {
        throw current_error().at(step.step->location).step(step.name());
      }
      places[to_lower(step.step->name)] = plan_.steps.size();
      entrances[index].dead_end = exits[index].dead_end = append(std::move(step));
    }
    for (PlannedHop hop : part.hops) {
      const PlannedStep& writer = part.steps[hop.from];
      const PlannedStep& reader = part.steps[hop.to];
      if (includes(writer)) hop.is_target = hop.is_error = false;
      if (includes(reader)) hop.is_info = false;
      const std::vector<size_t> readers = entrances[hop.to].serving(writer.step->name);
      for (const size_t from : exits[hop.from].serving(reader.step->name)) {
        for (const size_t to : readers) link(from, to, hop);
      }
    }
    return places;
  }

  Plan finish() {
    mark_survivors(plan_);
    // The steps have new places. Each part has been checked for endless waits already.
    std::vector<Diagnostic> reported;
    plan_waits(plan_, reported);
    return std::move(plan_);
  }

 private:
  static bool includes(const PlannedStep& step) { return step.type && step.type->include; }

  size_t append(PlannedStep step) {
    if (plan_.steps.size() == kMostSteps) {
      throw Error("limit", "a transformation and its mappings have at most 10,000 steps");
    }
    step.inputs.clear();
    step.outputs.clear();
    step.awaited.clear();
    plan_.steps.push_back(std::move(step));
    return plan_.steps.size() - 1;
  }

  void link(size_t from, size_t to, PlannedHop hop) {
    hop.from = from;
    hop.to = to;
    plan_.steps[from].outputs.push_back(plan_.hops.size());
    plan_.steps[to].inputs.push_back(plan_.hops.size());
    plan_.hops.push_back(hop);
  }

  size_t append_gate(PlannedStep including, const Port& port, std::string suffix) {
    including.type = &gate_type();
    including.options = std::make_shared<Port>(port);
    including.suffix = std::move(suffix);
    return append(std::move(including));
  }

  /// `neighbours` are the steps at the other ends of the including step's hops on this side.
  Gates append_gates(const PlannedStep& step, const std::vector<Port>& ports,
                     const std::vector<std::string>& neighbours, const std::string& suffix) {
    Gates gates;
    std::vector<std::string> unserved = neighbours;
    for (const Port& port : ports) {
      gates.ports.emplace_back(port.outer, append_gate(step, port, suffix));
      std::erase_if(unserved, [&](const std::string& name) {
        return port.outer.empty() || equals_ignoring_case(port.outer, name);
      });
    }
    if (!unserved.empty()) gates.dead_end = append_gate(step, {}, suffix);
    return gates;
  }

  std::map<std::string, size_t> add_copy(const PlannedStep& step, const Inclusion& inclusion,
                                         const Surroundings& around, int copy, int depth) {
    auto included = std::make_shared<Included>();
    included->name = step.copies == 1 ? step.name() : message("{}.{}", step.name(), copy);
    included->transformation = *inclusion.transformation;
    if (around.purpose == Purpose::Preview) {
      withhold_side_effects(included->transformation, around.log);
    }
    Surroundings& inner = included->surroundings;
    inner = enter(included->transformation, DocumentKind::Transformation, *around.project,
                  inclusion.variables, inclusion.parameters);
    inner.log = around.log;
    inner.purpose = around.purpose;
    const Plan part = plan_transformation(included->transformation, Surrounded(inner), problems_);
    return add(part, inner, included, depth + 1);
  }

  void expand(const Plan& part, const PlannedStep& step, const Surroundings& around, int depth,
              Gates& entrances, Gates& exits) {
    if (depth == kDeepest) {
      throw Error("limit", "mappings are nested more than {} deep", kDeepest)
          .help("a mapping must not use itself");
    }
    const Inclusion inclusion =
        step.type->include(step.options.get(), Surrounded(around.of(*step.step)));
    std::vector<std::string> before;
    std::vector<std::string> after;
    for (const PlannedHop& hop : part.hops) {
      const graph::Step* from = part.steps[hop.from].step;
      const graph::Step* to = part.steps[hop.to].step;
      if (to == step.step) before.push_back(from->name);
      if (from == step.step) after.push_back(to->name);
    }

    entrances = append_gates(step, inclusion.inputs, before, " (input)");
    std::vector<std::map<std::string, size_t>> copies;
    copies.reserve(step.copies);
    for (int copy = 0; copy < step.copies; ++copy) {
      copies.push_back(add_copy(step, inclusion, around, copy, depth));
    }
    exits = append_gates(step, inclusion.outputs, after, "");

    for (int copy = 0; copy < step.copies; ++copy) {
      // An inner step whose hops are all disabled does not run.
      for (size_t port = 0; port < inclusion.inputs.size(); ++port) {
        const auto inner = copies[copy].find(to_lower(inclusion.inputs[port].inner));
        if (inner == copies[copy].end()) continue;
        link(entrances.ports[port].second, inner->second, {.only_writer = copy});
      }
      for (size_t port = 0; port < inclusion.outputs.size(); ++port) {
        const auto inner = copies[copy].find(to_lower(inclusion.outputs[port].inner));
        if (inner == copies[copy].end()) continue;
        link(inner->second, exits.ports[port].second, {.only_reader = copy});
      }
    }
  }

  std::vector<Diagnostic>& problems_;
  Plan plan_;
};

}  // namespace

void include_transformations(Plan& plan, const Surroundings& top,
                             std::vector<Diagnostic>& problems) {
  Includer includer(problems);
  includer.add(plan, top, nullptr, 0);
  plan = includer.finish();
}

}  // namespace decant
