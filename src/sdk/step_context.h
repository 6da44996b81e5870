#pragma once

#include <optional>

#include "sdk/result.h"
#include "sdk/scope.h"
#include "values/batch.h"
#include "values/rejection.h"

namespace decant {

class Children;
class MemoryBudget;
class Siblings;
struct LoggedRun;
class Transactions;
namespace files {
class Staging;
}

/// The rows from one copy of an earlier step.
struct InputQueue {
  std::string step;
  SchemaPtr fields;
};

/// What a step may ask while it binds. `decant check` binds too, so binding touches no file and
/// no server.
class BindContext : public Scope {
 public:
  /// The fields of the rows that will arrive, info streams aside. Without a hop there are none.
  virtual const SchemaPtr& input() const = 0;
  /// Whether any hop but an info stream's leads here.
  virtual bool has_input() const = 0;
  /// True when the input ended without a row. Kettle looks fields up at the first row, so a step
  /// that acts on no rows too (it truncates, or writes a header) should not insist on them then.
  virtual bool input_was_empty() const = 0;
  /// The fields of an info stream, named by an option with Role::InfoStep.
  virtual SchemaPtr info_fields(std::string_view step) = 0;
  /// Only for a type that `reads_inputs_apart`. They come in the order of their hops.
  virtual std::vector<InputQueue> input_queues() { return {}; }
  /// Whether an error hop leaves this step.
  virtual bool has_error_hop() const = 0;
  /// This copy's number from 0, and how many there are.
  virtual int copy() const = 0;
  virtual int copies() const = 0;
  /// The most rows that a source should put in a batch.
  virtual size_t batch_rows() const = 0;
};

/// Rows of a batch, in order, for a target step; without a name, for the ordinary hops.
struct TargetRows {
  std::string step;
  Rows rows;
};

/// Where rows go. A call may wait for the next steps, and throws Cancelled once the run stops.
class Output {
 public:
  virtual ~Output() = default;

  /// To every ordinary hop. Even an empty batch tells the next steps what the fields are.
  virtual void emit(const Batch& batch) = 0;
  /// To one step, named by an option with Role::TargetStep.
  virtual void emit_to(std::string_view step, const Batch& batch) = 0;
  /// Some rows to each of several steps. A capture or preview shows them in the batch's order.
  virtual void emit_routed(const Batch& batch, const std::vector<TargetRows>& routes) = 0;
  /// Sends the rows of the batch that the rejections name to the error hop. Without one, or past
  /// its limits, it throws.
  virtual void reject(const Batch& batch, const Rejections& rejections) = 0;

  /// Rejects some rows of `input`, and emits the other rows of `output`, which has as many.
  void emit_except(const Batch& output, const Batch& input, const Rejections& rejections);
};

/// How far a variable reaches.
enum class VariableScope { Parent, Grandparent, Root, Process };

/// What a step may ask while it runs.
class StepContext : public BindContext, public Output {
 public:
  /// The next rows of an info stream; nothing at its end.
  virtual std::optional<Batch> read_info(std::string_view step) = 0;
  /// The same for one of the `input_queues`.
  virtual std::optional<Batch> read_input(size_t /*input*/) { return std::nullopt; }
  /// Adds to the step's counts. The engine counts what is read, written and rejected.
  virtual void count(const Counts& more) = 0;

  /// Files written through this appear when the run succeeds.
  virtual files::Staging& staging() = 0;
  /// The run's database connections, which commit when it succeeds.
  virtual Transactions& transactions() = 0;
  virtual MemoryBudget& memory() = 0;
  /// Runs other transformations and jobs.
  virtual Children& children() = 0;
  /// The other steps of this run.
  virtual Siblings& siblings() = 0;
  /// What Kettle's log tables say of this run.
  virtual const LoggedRun& logged_run() const = 0;
  /// The object of this name that all steps of the run share: the first that was offered.
  virtual std::shared_ptr<void> share_in_run(const std::string& name,
                                             std::shared_ptr<void> offer) = 0;
  /// Records what a rollback cannot undo, such as `ran "DROP TABLE x"`. A failed run lists these.
  virtual void cannot_undo(std::string what) = 0;

  /// What the job entry before this transformation left.
  virtual const Result& previous_result() const = 0;
  /// Even an empty batch marks the result's rows as set.
  virtual void add_result_rows(const Batch& batch) = 0;
  virtual void add_result_file(const std::string& path, ResultFile::Kind kind) = 0;
  void add_result_file(const std::string& path) {
    add_result_file(path, ResultFile::Kind::General);
  }
  virtual const std::vector<std::string>& arguments() const = 0;
  /// When the transformation began, and the job that runs it, if one does.
  virtual Timestamp started() const = 0;
  virtual std::optional<Timestamp> job_started() const = 0;
  /// Sets it for this step, and for the jobs that the scope names. Other steps keep their snapshot.
  virtual void set_variable(const std::string& name, const std::string& value,
                            VariableScope scope) = 0;
  /// Asks every source to stop, and lets the rows under way go to their end: Kettle's safe stop.
  virtual void stop_sources() = 0;
  /// Ends the whole transformation at once, without an error. Nothing is published.
  virtual void stop_quietly() = 0;
};

}  // namespace decant
