#pragma once

#include <chrono>
#include <map>

#include "engine/child_runs.h"
#include "engine/error_rows.h"
#include "engine/router.h"
#include "engine/run_state.h"
#include "engine/wait_clock.h"

namespace decant {

/// One copy of a step in a run: its queues, its counts, and the loop that its thread runs.
class StepCopy final : public Surrounded<StepContext> {
 public:
  StepCopy(RunState& run, size_t step, int copy);

  Inbox& inbox() { return inbox_; }
  /// Adds a queue from a copy of the step at the start of that hop, and returns its lane.
  size_t add_lane(size_t hop);
  void connect(const PlannedHop& hop, Route route);

  void run_before_rows();
  /// Binds, moves rows until the end, and closes the outputs. A failure goes to the run.
  void run();
  Progress progress() const;

  const SchemaPtr& input() const override { return input_; }
  bool has_input() const override { return inbox_.has_stream(Inbox::kMain); }
  bool input_was_empty() const override { return input_was_empty_; }
  SchemaPtr info_fields(std::string_view step) override;
  std::vector<InputQueue> input_queues() override;
  bool has_error_hop() const override { return error_rows_.has_value(); }
  int copy() const override { return copy_; }
  int copies() const override { return planned_.copies; }
  size_t batch_rows() const override { return run_.launch.runtime.batch_rows; }

  void emit(const Batch& batch) override;
  void emit_to(std::string_view step, const Batch& batch) override;
  void emit_routed(const Batch& batch, const std::vector<TargetRows>& routes) override;
  void reject(const Batch& batch, const Rejections& rejections) override;

  std::optional<Batch> read_info(std::string_view step) override;
  std::optional<Batch> read_input(size_t input) override;
  void count(const Counts& more) override;
  files::Staging& staging() override;
  Transactions& transactions() override { return *run_.transactions; }
  MemoryBudget& memory() override { return run_.launch.runtime.memory; }
  Children& children() override { return children_; }
  Siblings& siblings() override;
  const LoggedRun& logged_run() const override;
  std::shared_ptr<void> share_in_run(const std::string& name, std::shared_ptr<void> offer) override;
  void cannot_undo(std::string what) override;
  const Result& previous_result() const override { return run_.launch.previous; }
  void add_result_rows(const Batch& batch) override;
  void add_result_file(const std::string& path, ResultFile::Kind kind) override;
  const std::vector<std::string>& arguments() const override { return run_.launch.arguments; }
  Timestamp started() const override { return run_.started; }
  std::optional<Timestamp> job_started() const override;
  void set_variable(const std::string& name, const std::string& value,
                    VariableScope scope) override;
  void stop_sources() override { run_.stop_sources.request_stop(); }
  void stop_quietly() override;

 private:
  using Clock = std::chrono::steady_clock;

  void bind_and_run();
  std::optional<Bound> bind();
  void run_step(Step& step, std::optional<Batch> batch);
  void run_map(BatchMap map, std::optional<Batch> batch);
  std::optional<Batch> read(size_t stream);
  void send(Router& router, const Batch& batch);
  void close_outputs();

  RunState& run_;
  const PlannedStep& planned_;
  int copy_;
  RunSiblings siblings_;
  ChildRuns children_{run_.launch, *this};
  Inbox inbox_;
  Router ordinary_;
  Router errors_;
  std::map<std::string, Router> targets_;
  std::optional<ErrorRows> error_rows_;

  SchemaPtr input_ = share({});
  SchemaPtr output_;
  std::map<size_t, SchemaPtr> info_fields_;
  /// For a step that reads its inputs apart. Each is the stream of its number.
  std::vector<InputQueue> queues_;
  bool input_was_empty_ = false;
  /// The ordinary input before the batch at hand.
  uint64_t rows_before_ = 0;

  mutable std::mutex progress_mutex_;
  Counts counts_;
  Status status_ = Status::Running;
  Clock::time_point start_ = Clock::now();
  Clock::time_point end_;
  WaitClock waits_;
};

}  // namespace decant
