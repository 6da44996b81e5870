#include "engine/step_copy.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/interruption.h"
#include "base/ordered_work.h"

namespace decant {
namespace {

// Below this, handing a batch to another core costs more than it saves.
constexpr size_t kRowsWorthSpreading = 512;

/// Keeps what a BatchMap sends from another thread, until it is its turn.
class Recording : public Output {
 public:
  void emit(const Batch& batch) override {
    calls_.emplace_back([batch](Output& output) { output.emit(batch); });
  }
  void emit_to(std::string_view step, const Batch& batch) override {
    calls_.emplace_back(
        [step = std::string(step), batch](Output& output) { output.emit_to(step, batch); });
  }
  void emit_routed(const Batch& batch, const std::vector<TargetRows>& routes) override {
    calls_.emplace_back([batch, routes](Output& output) { output.emit_routed(batch, routes); });
  }
  void reject(const Batch& batch, const Rejections& rejections) override {
    calls_.emplace_back([batch, rejections](Output& output) { output.reject(batch, rejections); });
  }
  void replay(Output& output) const {
    for (const auto& call : calls_) call(output);
  }

 private:
  std::vector<std::function<void(Output&)>> calls_;
};

std::string listed(const Schema& schema) {
  std::vector<std::string> fields;
  for (const Field& field : schema) {
    fields.push_back(message("{} {}", field.name, type_name(field.type)));
  }
  return join(fields, ", ");
}

/// Rows from several steps count by position, as in Kettle.
Batch with_fields(const Batch& batch, const SchemaPtr& fields) {
  if (batch.schema() == fields || fields->has_types_of(*batch.schema())) {
    return batch.relabelled(fields);
  }
  throw Error("mixed_fields", "rows with different fields arrive at this step")
      .note("some have " + listed(*fields))
      .note("others have " + listed(*batch.schema()))
      .help("give every input the same types in the same order, with Select values");
}

/// Other steps, which open files only with some options, ask for themselves.
bool looks_at_files(const StepType& type) {
  return type.runs_children || (type.family == "Files" && !type.rehearses);
}

Surroundings surroundings_of(const RunState& run, const PlannedStep& planned) {
  return (planned.within ? run.included.at(planned.within.get()).surroundings : run.surroundings)
      .of(*planned.step);
}

}  // namespace

StepCopy::StepCopy(RunState& run, size_t step, int copy)
    : Surrounded(surroundings_of(run, run.plan.steps[step])),
      run_(run),
      planned_(run.plan.steps[step]),
      copy_(copy),
      siblings_(run, step, inbox_),
      inbox_(batch_rows()),
      ordinary_(batch_rows()),
      errors_(batch_rows()) {
  enter_step_copy(surroundings_, copy, planned_.copies);
  surroundings_.name = planned_.name();
  surroundings_.log = log().about(message("{}.{}", name(), copy));
  // A source that keeps a position must not be cut short while its rows go on to commit.
  const bool may_end_early = planned_.inputs.empty() && !planned_.type->side_effects;
  const std::stop_source& source = planned_.survives_failure ? run.stop_survivors
                                   : may_end_early           ? run.stop_sources
                                                             : run.stop_main;
  surroundings_.stop = source.get_token();
}

size_t StepCopy::add_lane(size_t hop) {
  const PlannedHop& planned = run_.plan.hops[hop];
  if (!planned_.type->reads_inputs_apart)
    return inbox_.add_lane(planned.is_info ? hop : Inbox::kMain);
  queues_.push_back({run_.plan.steps[planned.from].step->name});
  return inbox_.add_lane(queues_.size() - 1);
}

void StepCopy::connect(const PlannedHop& hop, Route route) {
  // In YAML the copies of a step share its rows, and each gets the whole of an info stream.
  // In Kettle, one switch decides between dealing to all copies of all next steps and copying.
  const bool kettle = conventions().kettle;
  std::optional<size_t> group = hop.to;
  if (!hop.is_error && !hop.is_target) {
    if (kettle) group.reset();
    if (planned_.step->distribute) group = run_.plan.steps.size();
  }
  if (hop.is_info && !kettle) group.reset();

  if (hop.is_error) {
    errors_.add(route, group);
  } else if (hop.is_target) {
    const std::string target = to_lower(run_.plan.steps[hop.to].step->name);
    targets_.try_emplace(target, batch_rows()).first->second.add(route, group);
  } else {
    ordinary_.add(route, group);
  }
}

void StepCopy::run_before_rows() {
  try {
    if (planned_.step->on_error) error_rows_.emplace(*planned_.step->on_error, *this);
    if (planned_.type->before_rows) planned_.type->before_rows(planned_.options.get(), *this);
  } catch (const std::exception&) {
    throw current_error().at(planned_.step->location).step(name());
  }
}

void StepCopy::run() {
  set_thread_stop(stop());
  Status status = Status::Finished;
  try {
    bind_and_run();
  } catch (const Cancelled&) {
    if (run_.stop_main.stop_requested()) status = Status::Stopped;
  } catch (const std::exception&) {
    status = Status::Failed;
    // Before the outputs close, so that no step takes this for the end of its input.
    run_.fail(current_error().at(planned_.step->location).step(name()).diagnostic());
  }
  inbox_.abandon();
  close_outputs();
  {
    const std::scoped_lock lock(progress_mutex_);
    status_ = status;
    end_ = Clock::now();
  }
  siblings_.record_end(copy_, progress(), conventions());
}

void StepCopy::bind_and_run() {
  std::optional<Batch> first = read(Inbox::kMain);
  if (!first && planned_.survives_failure) throw_if_stopped(run_.stop_main.get_token());
  input_ = first ? first->schema() : inbox_.fields(Inbox::kMain, stop());
  input_was_empty_ = !first && (has_input() || planned_.is_stray());

  std::optional<Bound> bound = bind();
  output_ = bound ? bound->output : input_;
  if (!bound) return;
  if (bound->step) {
    run_step(*bound->step, std::move(first));
  } else {
    run_map(std::move(bound->map), std::move(first));
  }
  if (error_rows_ && !errors_.leads_anywhere() && progress().counts.rejected > 0) {
    log().warn(counted(progress().counts.rejected, "rejected row") +
               " went nowhere, because the error hop is disabled");
  }
}

std::optional<Bound> StepCopy::bind() {
  try {
    return planned_.type->bind(planned_.options.get(), *this);
  } catch (Error& error) {
    // Kettle looks fields up at the first row, so a stale branch that gets none does no harm.
    const bool harmless = conventions().kettle && input_was_empty_ &&
                          !planned_.type->side_effects && error.code() == "unknown_field";
    if (!harmless) throw;
    log().warn(message("{}; no row arrived, so the run goes on", error.what()));
    return std::nullopt;
  }
}

void StepCopy::run_step(Step& step, std::optional<Batch> batch) {
  if (looks_at_files(*planned_.type)) siblings_.await_files();
  step.start(*this);
  for (; batch; batch = read(Inbox::kMain)) {
    step.consume(planned_.type->any_fields ? *batch : with_fields(*batch, input_), *this);
    rows_before_ += batch->rows();
  }
  step.finish(*this);
}

void StepCopy::run_map(BatchMap map, std::optional<Batch> batch) {
  OrderedWork work;
  for (; batch; batch = read(Inbox::kMain)) {
    if (batch->schema() != input_ && !input_->has_types_of(*batch->schema())) {
      // It holds no state, so it can start afresh on rows with other fields.
      work.finish();
      input_ = batch->schema();
      map = bind()->map;
    }
    const Batch rows = with_fields(*batch, input_);
    // With nothing queued behind it, this thread keeps up by itself.
    if (rows.rows() < kRowsWorthSpreading || !inbox_.is_ready(Inbox::kMain)) {
      work.finish();
      map(rows, *this);
      rows_before_ += rows.rows();
      continue;
    }
    work.add([this, &map, rows]() -> OrderedWork::Completion {
      auto recording = std::make_shared<Recording>();
      map(rows, *recording);
      return [this, recording, count = rows.rows()] {
        recording->replay(*this);
        rows_before_ += count;
      };
    });
  }
  work.finish();
}

std::optional<Batch> StepCopy::read(size_t stream) {
  const WaitClock::Wait wait(waits_);
  std::optional<Batch> batch = inbox_.pop(stream, stop());
  if (batch && !planned_.is_proxy) count({.read = batch->rows()});
  return batch;
}

SchemaPtr StepCopy::info_fields(std::string_view step) {
  const size_t stream = run_.plan.info_hop(planned_, step);
  SchemaPtr& fields = info_fields_[stream];
  const WaitClock::Wait wait(waits_);
  if (!fields) fields = inbox_.fields(stream, stop());
  return fields;
}

std::optional<Batch> StepCopy::read_info(std::string_view step) {
  const SchemaPtr fields = info_fields(step);
  const std::optional<Batch> batch = read(run_.plan.info_hop(planned_, step));
  return batch ? std::optional(with_fields(*batch, fields)) : std::nullopt;
}

std::vector<InputQueue> StepCopy::input_queues() {
  for (size_t input = 0; input < queues_.size(); ++input) {
    if (!queues_[input].fields) queues_[input].fields = inbox_.fields(input, stop());
  }
  return queues_;
}

std::optional<Batch> StepCopy::read_input(size_t input) {
  const std::optional<Batch> batch = read(input);
  return batch ? std::optional(with_fields(*batch, queues_[input].fields)) : std::nullopt;
}

void StepCopy::send(Router& router, const Batch& batch) {
  throw_if_stopped(stop());
  if (!planned_.is_proxy) {
    if (run_.launch.tap) run_.launch.tap(name(), batch);
    count({.written = batch.rows()});
  }
  const WaitClock::Wait wait(waits_);
  router.send(batch, stop());
}

void StepCopy::emit(const Batch& batch) {
  output_ = batch.schema();
  send(ordinary_, batch);
}

void StepCopy::emit_to(std::string_view step, const Batch& batch) {
  // As in Kettle, rows for a target whose hop is disabled are dropped.
  const auto target = targets_.find(to_lower(step));
  if (target != targets_.end()) send(target->second, batch);
}

void StepCopy::emit_routed(const Batch& batch, const std::vector<TargetRows>& routes) {
  throw_if_stopped(stop());
  Rows tapped;
  for (const auto& [step, rows] : routes) {
    const auto target = targets_.find(to_lower(step));
    if (!step.empty() && target == targets_.end()) continue;
    if (run_.launch.tap) tapped.insert(tapped.end(), rows.begin(), rows.end());
    count({.written = rows.size()});
    Router& router = step.empty() ? ordinary_ : target->second;
    const WaitClock::Wait wait(waits_);
    router.send(rows.size() == batch.rows() ? batch : batch.take(rows), stop());
  }
  std::ranges::sort(tapped);
  if (run_.launch.tap) run_.launch.tap(name(), batch.take(tapped));
}

void StepCopy::reject(const Batch& batch, const Rejections& rejections) {
  if (rejections.empty()) return;
  const Counts so_far = progress().counts;
  const uint64_t before = has_input() ? rows_before_ : so_far.written + so_far.rejected;
  if (!error_rows_) throw as_error(rejections.front(), before + rejections.front().row + 1);
  const ErrorRows::Outcome outcome = error_rows_->take(batch, rejections, before);
  count({.rejected = outcome.rows.rows()});
  if (run_.launch.rejected_tap) run_.launch.rejected_tap(name(), outcome.rows);
  errors_.send(outcome.rows, stop());
  if (outcome.broken_limit) throw Error(*outcome.broken_limit);
}

void StepCopy::close_outputs() {
  ordinary_.close(output_);
  for (auto& [name, router] : targets_) router.close(output_);
  const SchemaPtr& rejected = has_input() || !output_ ? input_ : output_;
  errors_.close(error_rows_ ? error_rows_->fields_for(rejected) : nullptr);
}

void StepCopy::count(const Counts& more) {
  const std::scoped_lock lock(progress_mutex_);
  counts_ += more;
}

Progress StepCopy::progress() const {
  const std::scoped_lock lock(progress_mutex_);
  const std::chrono::duration<double> time =
      (status_ == Status::Running ? Clock::now() : end_) - start_;
  return {name(), planned_.step->type, status_, counts_, time.count(), waits_.seconds()};
}

files::Staging& StepCopy::staging() {
  return planned_.survives_failure ? run_.surviving_files : run_.main_files;
}

std::shared_ptr<void> StepCopy::share_in_run(const std::string& name, std::shared_ptr<void> offer) {
  const std::scoped_lock lock(run_.mutex);
  return run_.shared.try_emplace(name, std::move(offer)).first->second;
}

void StepCopy::cannot_undo(std::string what) {
  constexpr size_t kMostListed = 50;
  const std::scoped_lock lock(run_.mutex);
  if (run_.not_undone.size() < kMostListed) {
    run_.not_undone.push_back(message("step \"{}\" {}", name(), what));
  }
}

void StepCopy::add_result_rows(const Batch& batch) {
  // In Kettle a mapping has a result of its own, which nothing reads.
  if (planned_.within) return;
  const std::scoped_lock lock(run_.mutex);
  run_.result.rows_were_set = true;
  if (!batch.empty()) run_.result.rows.push_back(batch);
}

Siblings& StepCopy::siblings() { return siblings_; }

const LoggedRun& StepCopy::logged_run() const {
  return (planned_.within ? run_.included.at(planned_.within.get()).log : run_.run_log).run();
}

void StepCopy::add_result_file(const std::string& path, ResultFile::Kind kind) {
  const std::scoped_lock lock(run_.mutex);
  run_.result.files.push_back({path, kind, name(), document().name, "", now()});
}

std::optional<Timestamp> StepCopy::job_started() const {
  if (run_.launch.caller == nullptr) return std::nullopt;
  return run_.launch.caller->started();
}

void StepCopy::set_variable(const std::string& name, const std::string& value,
                            VariableScope scope) {
  surroundings_.variables.set(name, value);
  if (run_.launch.caller != nullptr) return run_.launch.caller->set_variable(name, value, scope);
  if (scope == VariableScope::Parent || scope == VariableScope::Grandparent) {
    throw Error("no_such_job", "cannot set {} in a job: no job runs this transformation", name)
        .help("run the job that calls it, or choose the root job as the variable's scope");
  }
}

void StepCopy::stop_quietly() {
  {
    const std::scoped_lock lock(run_.mutex);
    run_.stopped_by = name();
  }
  run_.stop_main_steps();
}

}  // namespace decant
