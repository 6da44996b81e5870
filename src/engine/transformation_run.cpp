#include "engine/transformation_run.h"

#include <algorithm>
#include <thread>

#include "base/cancellation.h"
#include "engine/held_sending.h"
#include "engine/inclusion.h"
#include "engine/spreader.h"
#include "engine/wiring.h"
#include "sdk/stand_ins.h"

namespace decant {
namespace {

constexpr std::chrono::milliseconds kProgressInterval{200};

class TransformationRun {
 public:
  TransformationRun(const graph::Transformation& transformation, const Launch& launch)
      : transformation_(transformation),
        state_{.launch = launch},
        on_interrupt_(launch.stop, [this] {
          state_.stop_main_steps();
          state_.stop_survivors.request_stop();
        }) {}

  Result run() {
    state_.surroundings.log = state_.launch.log.about(transformation_.name);
    attempt([this] { set_up(); });
    if (!is_stopped()) attempt([this] { move_rows(); });
    if (!is_stopped()) attempt([this] { is_trial() ? rehearse() : publish(); });
    if (!published_) undo();
    return conclude();
  }

 private:
  bool is_stopped() const { return state_.stop_main.stop_requested(); }
  bool is_trial() const { return state_.launch.purpose == Purpose::Trial; }
  const Log& log() const { return state_.surroundings.log; }

  void attempt(const std::function<void()>& phase) {
    try {
      phase();
    } catch (const Cancelled&) {
      state_.stop_main_steps();
    } catch (const std::exception&) {
      state_.fail(current_error().at({transformation_.file}).diagnostic());
    }
  }

  void set_up() {
    const Launch& launch = state_.launch;
    const Log named = log();
    state_.surroundings = enter(transformation_, DocumentKind::Transformation,
                                launch.runtime.project, launch.variables, launch.parameters);
    state_.surroundings.log = named;
    state_.surroundings.purpose = launch.purpose;
    state_.run_log.begin(state_.surroundings, DocumentKind::Transformation, launch.log_parent,
                         state_.started, launch.stop);

    std::vector<Diagnostic> problems;
    if (launch.plan != nullptr) {
      state_.plan = *launch.plan;
    } else {
      state_.plan = plan_transformation(transformation_, Surrounded(state_.surroundings), problems,
                                        launch.planned_types);
      include_transformations(state_.plan, state_.surroundings, problems);
    }
    if (is_trial()) refuse_side_effects(problems);
    for (const Diagnostic& problem : problems) {
      if (problem.severity == Severity::Error) {
        state_.fail(problem);
      } else {
        log().report(problem);
      }
    }
    if (is_stopped()) return;

    begin_included_runs();
    if (launch.runtime.spreader != nullptr) launch.runtime.spreader->spread(state_);
    copies_ = wire(state_);
    const db::SessionOptions session{state_.surroundings.conventions, launch.runtime.batch_rows,
                                     state_.stop_main.get_token(),
                                     launch.purpose == Purpose::Preview};
    state_.transactions = std::make_unique<Transactions>(
        plan_transactions(), session,
        [this](const Error& error) { state_.fail(error.diagnostic()); });
    for (const auto& step : copies_) {
      for (const auto& copy : step) copy->run_before_rows();
    }
  }

  void begin_included_runs() {
    for (const PlannedStep& step : state_.plan.steps) {
      if (!step.within || state_.included.contains(step.within.get())) continue;
      IncludedRun& run = state_.included[step.within.get()];
      run.surroundings = step.within->surroundings;
      run.log.begin(run.surroundings, DocumentKind::Transformation, nullptr, state_.started,
                    state_.launch.stop);
    }
  }

  void refuse_side_effects(std::vector<Diagnostic>& problems) const {
    for (const PlannedStep& step : state_.plan.steps) {
      if (step.type == nullptr || !step.type->side_effects || step.type->rehearses) continue;
      problems.push_back(beyond_a_trial(message("withhold what a {} step does", step.step->type))
                             .at(step.step->location)
                             .step(step.name())
                             .diagnostic());
    }
  }

  TransactionPlan plan_transactions() const {
    TransactionPlan uses{.mode = state_.launch.runtime.commit,
                         .unique_connections = transformation_.unique_connections || is_trial(),
                         .is_trial = is_trial()};
    for (size_t index = 0; index < copies_.size(); ++index) {
      const graph::Step& step = *state_.plan.steps[index].step;
      try {
        add_database_uses(state_.plan, index, *copies_[index].front(), uses);
      } catch (Error& error) {
        error.at(step.location).step(step.name);
        throw;
      }
    }
    return uses;
  }

  void move_rows() {
    std::vector<std::jthread> threads;
    try {
      for (const auto& step : copies_) {
        for (const auto& copy : step) threads.push_back(start(*copy));
      }
    } catch (const std::system_error& error) {
      state_.stop_main_steps();
      state_.stop_survivors.request_stop();
      throw errno_error("cannot start a thread for each step", error.code().value())
          .help("run fewer copies, or raise the limits on processes and memory (ulimit -u, -v)");
    }
    rows_moved_ = true;
    state_.run_log.watch([this] { return logged_parts(); });
    for (auto& [mapping, run] : state_.included) {
      run.log.watch([this, mapping] { return logged_parts(*mapping); });
    }
    std::unique_lock lock(state_.mutex);
    while (!state_.copy_ended.wait_for(lock, kProgressInterval,
                                       [&] { return state_.running_copies == 0; })) {
      lock.unlock();
      tell_observer(Status::Running);
      lock.lock();
    }
  }

  std::jthread start(StepCopy& copy) {
    const std::scoped_lock lock(state_.mutex);
    ++state_.running_copies;
    return std::jthread([this, &copy] {
      copy.run();
      const std::scoped_lock ended(state_.mutex);
      if (--state_.running_copies == 0) state_.copy_ended.notify_one();
    });
  }

  void publish() {
    state_.main_files.prepare();
    state_.surviving_files.prepare();
    state_.transactions->prepare();
    throw_if_stopped(state_.stop_main.get_token());
    send_held_writes(state_, [](size_t /*step*/) { return true; });
    state_.transactions->commit();
    committed_ = true;
    state_.main_files.publish();
    state_.surviving_files.publish();
    published_ = true;
  }

  void rehearse() {
    state_.transactions->prepare();
    state_.launch.on_rehearsed(*state_.transactions, {&state_.main_files, &state_.surviving_files});
    published_ = true;
  }

  void undo() {
    if (is_trial()) return;
    if (committed_) {
      log().write(LogLevel::Error, "Its writes to databases, if any, were committed before that.");
      return;
    }
    bool survivors_have_rows = false;
    bool survivors_finished = !state_.launch.stop.stop_requested();
    const std::vector<Progress> steps = progress();
    for (size_t index = 0; index < steps.size(); ++index) {
      const PlannedStep& planned = state_.plan.steps[index];
      if (!planned.type->side_effects || steps[index].counts.read == 0) continue;
      if (planned.survives_failure) {
        survivors_have_rows = true;
        survivors_finished &= steps[index].status == Status::Finished;
      } else if (!state_.stopped_by.empty() && state_.result.errors == 0) {
        // Kettle would commit those rows and report success.
        state_.fail(Error("aborted", "step \"{}\" stopped the run while step \"{}\" held rows",
                          state_.stopped_by, planned.step->name)
                        .at({transformation_.file})
                        .help("to keep the rows so far, let it stop the input instead")
                        .diagnostic());
      }
    }
    const bool keep_survivors = survivors_have_rows && survivors_finished;
    if (state_.transactions) {
      attempt([&] {
        for (std::string& write : state_.transactions->roll_back(keep_survivors)) {
          state_.not_undone.push_back(std::move(write));
        }
      });
    }
    if (keep_survivors) {
      attempt([&] {
        state_.surviving_files.prepare();
        state_.surviving_files.publish();
        send_held_writes(state_,
                         [&](size_t step) { return state_.plan.steps[step].survives_failure; });
      });
    }
    for (const std::string& what : state_.not_undone) {
      log().write(LogLevel::Error, "Not undone: " + what);
    }
  }

  std::vector<Progress> progress() const {
    std::vector<Progress> steps;
    for (const auto& step : copies_) {
      Progress& total = steps.emplace_back(step.front()->progress());
      for (const auto& copy : std::span(step).subspan(1)) {
        const Progress more = copy->progress();
        total.counts += more.counts;
        total.seconds = std::max(total.seconds, more.seconds);
        if (total.status == Status::Finished || more.status == Status::Failed) {
          total.status = more.status;
        }
      }
      if (!rows_moved_) total.status = Status::Stopped;
    }
    return steps;
  }

  void tell_observer(Status status) const {
    if (Observer* observer = state_.launch.runtime.observer) {
      observer->transformation(transformation_.name, state_.launch.depth, status, progress());
    }
  }

  std::vector<LoggedPart> logged_parts() const {
    std::vector<LoggedPart> parts;
    for (const auto& step : copies_) {
      for (const auto& copy : step) {
        const Progress done = copy->progress();
        parts.push_back({done.name, copy->copy(), done.counts, done.status == Status::Failed});
      }
    }
    return parts;
  }

  /// A mapping's own steps, by the names that they have in its file.
  std::vector<LoggedPart> logged_parts(const Included& mapping) const {
    std::vector<LoggedPart> parts;
    for (size_t index = 0; index < copies_.size(); ++index) {
      const PlannedStep& step = state_.plan.steps[index];
      if (step.within.get() != &mapping) continue;
      for (const auto& copy : copies_[index]) {
        const Progress done = copy->progress();
        parts.push_back({.name = step.step->name + step.suffix,
                         .copy = copy->copy(),
                         .counts = done.counts,
                         .errors = done.status == Status::Failed,
                         .path = mapping.name + "/"});
      }
    }
    return parts;
  }

  void end_log(RunLog& log, std::vector<LoggedPart> parts, Result& result) {
    try {
      log.end(result, !published_, std::move(parts));
    } catch (const Error& error) {
      state_.fail(Error(error).at({transformation_.file}).diagnostic());
      result.success = false;
      ++result.errors;
    }
  }

  /// In Kettle's words, which scripts look for.
  void log_counts() const {
    for (const auto& step : copies_) {
      for (const auto& copy : step) {
        const Progress done = copy->progress();
        const Counts& rows = done.counts;
        copy->log().basic(message("Finished processing (I={}, O={}, R={}, W={}, U={}, E={})",
                                  rows.input, rows.output, rows.read, rows.written, rows.updated,
                                  done.status == Status::Failed ? 1 : rows.rejected));
      }
    }
  }

  Result conclude() {
    Result result = std::move(state_.result);
    const bool interrupted = !published_ && result.errors == 0 &&
                             (state_.launch.stop.stop_requested() || state_.stopped_by.empty());
    if (interrupted) result.errors = 1;
    result.success = result.errors == 0;
    result.add_files({});
    if (!published_) result = {.success = result.success, .errors = result.errors};
    for (const Progress& step : progress()) result.counts += step.counts;

    if (rows_moved_ && state_.launch.runtime.log_counts) log_counts();
    for (auto& [mapping, run] : state_.included) end_log(run.log, logged_parts(*mapping), result);
    end_log(state_.run_log, logged_parts(), result);
    tell_observer(interrupted      ? Status::Stopped
                  : result.success ? Status::Finished
                                   : Status::Failed);
    return result;
  }

  const graph::Transformation& transformation_;
  RunState state_;
  StepCopies copies_;
  OnStop on_interrupt_;
  bool rows_moved_ = false;
  bool committed_ = false;
  bool published_ = false;
};

}  // namespace

Result run_transformation(const graph::Transformation& transformation, const Launch& launch) {
  return TransformationRun(transformation, launch).run();
}

}  // namespace decant
