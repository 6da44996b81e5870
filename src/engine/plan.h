#pragma once

#include <map>

#include "engine/surroundings.h"
#include "graph/transformation.h"
#include "sdk/step.h"
#include "sdk/transactions.h"

namespace decant {

/// An enabled hop between two steps of a Plan.
struct PlannedHop {
  size_t from;
  size_t to;
  bool is_error = false;
  /// `from` names `to` as a target, so only `emit_to` uses the hop.
  bool is_target = false;
  /// `to` names `from` as an info stream, and reads it when it chooses.
  bool is_info = false;
  /// At the edge of an included transformation: the one copy of that end which takes part.
  std::optional<int> only_writer;
  std::optional<int> only_reader;
};

/// A transformation that runs in the place of a step.
struct Included {
  /// Of that step.
  std::string name;
  graph::Transformation transformation;
  Surroundings surroundings;
};

struct PlannedStep {
  const graph::Step* step;
  /// Null for a type that decant does not have.
  const StepType* type;
  AnyOptions options;
  int copies = 1;
  /// Indexes into the plan's hops, in the file's order.
  std::vector<size_t> inputs;
  std::vector<size_t> outputs;
  /// The steps whose end it waits for.
  std::vector<size_t> awaited;
  /// It holds rejected rows, or records a failure on the way to an Abort, so it runs to its end
  /// when another step fails, and what it wrote stays.
  bool survives_failure = false;

  /// It reads rows and no hop brings any, as with a step left over on the canvas.
  bool is_stray() const { return inputs.empty() && !type->source; }
  bool leads_to_abort = false;

  /// It stands for a step that runs on a cluster, whose rows are counted and tapped there.
  bool is_proxy = false;

  /// Null for a step of the transformation that was planned.
  std::shared_ptr<const Included> within;
  /// Tells apart steps that the engine made from one.
  std::string suffix;
  /// In the run: "mapping/step" for an included step.
  std::string name() const { return (within ? within->name + "/" : "") + step->name + suffix; }
};

/// The steps of a transformation that will run, each after those that feed it.
struct Plan {
  std::vector<PlannedStep> steps;
  std::vector<PlannedHop> hops;

  /// Whether rows can reach `step` from each step.
  std::vector<bool> upstream_of(size_t step) const;
  /// The hop by which a step reads the info stream of that name. Throws when there is none.
  size_t info_hop(const PlannedStep& reader, std::string_view name) const;
};

using PlannedTypes = std::map<std::string, StepType>;

/// Reads every step's options and checks the graph. The plan can run only if no error was appended.
Plan plan_transformation(const graph::Transformation& transformation, const Scope& scope,
                         std::vector<Diagnostic>& problems,
                         const PlannedTypes* own_types = nullptr);

/// Sets `survives_failure` and `leads_to_abort` from the hops.
void mark_survivors(Plan& plan);

/// Adds one step's uses of databases to a transaction plan. `scope` is that step's.
void add_database_uses(const Plan& plan, size_t step, const Scope& scope, TransactionPlan& uses);

/// The error for a step or entry whose type decant does not have.
Diagnostic unknown_type(const graph::Element& element, std::string_view kind,
                        const std::vector<std::string>& yaml_names);

}  // namespace decant
