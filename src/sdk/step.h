#pragma once

#include <functional>
#include <memory>

#include "sdk/database_use.h"
#include "sdk/element_type.h"
#include "sdk/step_context.h"

namespace decant {

/// One running copy of a step. The engine calls it from one thread: `start`, `consume` for each
/// batch, then `finish`. A source does all its work in `finish`. After a failure it is only
/// destroyed; the run undoes what it staged or wrote.
class Step {
 public:
  virtual ~Step() = default;
  virtual void start(StepContext& /*context*/) {}
  /// The batch is not empty, and has the fields that the step was bound to.
  virtual void consume(const Batch& /*batch*/, StepContext& /*context*/) {}
  virtual void finish(StepContext& /*context*/) {}
};

/// A step that keeps nothing from one batch to the next. The engine may call it on several threads
/// at once, and keeps the rows in order.
using BatchMap = std::function<void(const Batch&, Output&)>;

/// What binding gives.
struct Bound {
  /// Null where the fields are known only once it runs; then it emits a batch, if only an empty
  /// one.
  SchemaPtr output;
  /// One of these two.
  std::unique_ptr<Step> step;
  BatchMap map;
};

Bound map_batches(SchemaPtr output, BatchMap map);
/// A step that makes rows and reads none.
Bound produce(SchemaPtr output, std::function<void(StepContext&)> run);

struct Inclusion;
struct Partitioning;

/// A kind of step. A copy binds when its first rows arrive, or when its input ends without any.
struct StepType : ElementType {
  /// Reads no ordinary input, so in YAML it does not follow the step above it.
  bool source = false;
  /// Takes batches with any fields, where steps with different fields lead to it.
  bool any_fields = false;
  /// Ends the run when rows reach it. What the steps just before it record survives that failure.
  bool aborts = false;
  /// All its side effects go through `staging` or `transactions`, so a trial can withhold them.
  bool rehearses = false;
  /// What it gives for a row depends on that row and its info streams alone, and it has no side
  /// effect, so a cluster may run it on any share of the rows.
  bool row_wise = false;
  /// Runs other files through `children`, on database connections of their own.
  bool runs_children = false;
  /// Takes each of its inputs by itself, with `read_input`, and never through `consume`.
  bool reads_inputs_apart = false;
  /// Waits for the end of the steps that its options with Role::Step name.
  bool waits = false;
  /// Rows may reach it and none leave it, so an Abort after it does not follow from them.
  bool filters = false;

  std::function<Bound(const void*, BindContext&)> bind;
  /// Runs in every copy before any step of the transformation binds or moves a row.
  std::function<void(const void*, StepContext&)> before_rows;
  std::function<std::vector<DatabaseUse>(const void*, const Scope&)> database_uses;
  /// For a step that is not row-wise, or only with some options. Without it, one task runs it.
  std::function<Partitioning(const void*, const Scope&)> partitioning;
  /// For a step that stands for another transformation, whose steps then take its place in the run.
  std::function<Inclusion(const void*, const Scope&)> include;
};

/// Describes a step type whose options are a Struct.
template <typename Struct>
struct StepSpec : StepType {
  void implement(void (*declare)(Struct&, Options&),
                 Bound (*function)(const Struct&, BindContext&)) {
    set_options(declare);
    bind = [function](const void* options, BindContext& context) {
      return function(*static_cast<const Struct*>(options), context);
    };
  }
  void run_before_rows(void (*function)(const Struct&, StepContext&)) {
    before_rows = [function](const void* options, StepContext& context) {
      function(*static_cast<const Struct*>(options), context);
    };
  }
  void checked_by(std::vector<Call> (*function)(const Struct&, const Scope&)) {
    check = [function](const void* options, const Scope& scope) {
      return function(*static_cast<const Struct*>(options), scope);
    };
  }
  void partitioned_by(Partitioning (*function)(const Struct&, const Scope&)) {
    partitioning = [function](const void* options, const Scope& scope) {
      return function(*static_cast<const Struct*>(options), scope);
    };
  }
  void uses_databases(std::vector<DatabaseUse> (*function)(const Struct&, const Scope&)) {
    database_uses = [function](const void* options, const Scope& scope) {
      return function(*static_cast<const Struct*>(options), scope);
    };
  }
};

void add_step_type(StepType type);
/// Null when there is none.
const StepType* find_step_type(std::string_view type, Syntax syntax);
/// Sorted by name.
std::vector<const StepType*> step_types();

/// At the end of a step's file: `const bool registered = register_step(describe);`
template <typename Struct>
bool register_step(void (*describe)(StepSpec<Struct>&)) {
  StepSpec<Struct> spec;
  describe(spec);
  add_step_type(std::move(spec));
  return true;
}

}  // namespace decant
