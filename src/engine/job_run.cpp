#include "engine/job_run.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <mutex>
#include <thread>

#include "base/cancellation.h"
#include "db/database.h"
#include "engine/job_plan.h"
#include "engine/run_log.h"
#include "engine/surroundings.h"
#include "engine/transformation_run.h"
#include "values/calendar.h"

namespace decant {
namespace {

// Each turn of a loop through a parallel entry holds a thread until the loop ends.
constexpr int kDeepestParallel = 1000;

class JobRun : public Caller {
 public:
  JobRun(const graph::Job& job, Launch& launch)
      : job_(job),
        launch_(launch),
        log_(launch.log.about(job.name)),
        on_interrupt_(launch.stop, [this] { stop_.request_stop(); }) {}

  Result run() {
    Result result = run_entries();
    try {
      run_log_.end(result, stop_.stop_requested(), std::move(logged_));
    } catch (const Error& error) {
      report(Error(error).at({job_.file}).diagnostic());
      result.success = false;
      ++result.errors;
    }
    return result;
  }

  void set_variable(const std::string& name, const std::string& value,
                    VariableScope scope) override {
    {
      const std::scoped_lock lock(mutex_);
      surroundings_.variables.set(name, value);
    }
    if (scope == VariableScope::Parent) return;
    const bool one_further = scope == VariableScope::Grandparent;
    if (launch_.caller != nullptr) {
      launch_.caller->set_variable(name, value, one_further ? VariableScope::Parent : scope);
    } else if (one_further) {
      throw Error("no_such_job", "cannot set {} in the job above \"{}\": there is none", name,
                  job_.name)
          .help("run the outer job, or choose the root job as the variable's scope");
    }
  }

  Timestamp started() const override {
    return launch_.caller != nullptr ? launch_.caller->started() : started_;
  }

  bool is_running(const std::string& file) const override {
    std::error_code missing;
    return std::filesystem::equivalent(file, job_.file, missing) ||
           (launch_.caller != nullptr && launch_.caller->is_running(file));
  }

 private:
  class Context;

  Result run_entries() {
    Result result{.success = false, .errors = 1};
    try {
      if (!set_up()) return result;
    } catch (const Cancelled&) {
      return result;
    } catch (const std::exception&) {
      report(current_error().at({job_.file}).diagnostic());
      return result;
    }
    do {
      result = run_from(0, launch_.previous, 0);
    } while (repeats_ && !stop_.stop_requested());
    if (stop_.stop_requested()) {
      result.success = false;
      result.errors = std::max<int64_t>(result.errors, 1);
    }
    launch_.variables = surroundings_.variables;
    return result;
  }

  bool set_up() {
    if (launch_.caller != nullptr && launch_.caller->is_running(job_.file)) {
      throw Error("job_loop", "job \"{}\" calls itself", job_.name)
          .help("loop with a hop back to an earlier entry instead");
    }
    surroundings_ = enter(job_, DocumentKind::Job, launch_.runtime.project, launch_.variables,
                          launch_.parameters);
    surroundings_.log = log_;
    surroundings_.purpose = launch_.purpose;
    surroundings_.stop = stop_.get_token();
    run_log_.begin(surroundings_, DocumentKind::Job, launch_.log_parent, started_,
                   stop_.get_token());
    log_ = surroundings_.log;
    run_log_.watch([] { return std::vector<LoggedPart>(); });
    for (const graph::Entry& entry : job_.entries) logged_.push_back({entry.name, entry.number});
    std::vector<Diagnostic> problems;
    plan_ = plan_job(job_, problems);
    for (const Diagnostic& problem : problems) report(problem);
    return std::ranges::find(problems, Severity::Error, &Diagnostic::severity) == problems.end();
  }

  void report(const Diagnostic& problem) const { report(problem, log_); }
  void report(const Diagnostic& problem, const Log& log) const {
    log.report(problem);
    Observer* observer = launch_.runtime.observer;
    if (observer != nullptr && problem.severity == Severity::Error) observer->failure(problem);
  }

  /// Depth first along the hops that match, without joins, as in Kettle. The result is that of the
  /// last branch, but one that ended in an error earlier is not forgotten.
  Result run_from(size_t first, Result incoming, int parallel_depth) {
    std::vector<std::pair<size_t, Result>> pending;
    pending.emplace_back(first, std::move(incoming));
    Result result;
    int64_t errors = 0;
    while (!pending.empty() && !stop_.stop_requested()) {
      const PlannedEntry& entry = plan_[pending.back().first];
      result = std::move(pending.back().second);
      pending.pop_back();
      run_entry(entry, result);

      const std::vector<size_t> next = entries_after(entry, result);
      if (entry.entry->parallel && next.size() > 1) {
        run_side_by_side(next, result, parallel_depth + 1);
      } else if (!next.empty()) {
        for (size_t i = next.size(); i-- > 0;) pending.emplace_back(next[i], result);
        continue;
      }
      errors += result.errors;
    }
    result.errors = errors;
    result.success = result.success && errors == 0;
    return result;
  }

  static std::vector<size_t> entries_after(const PlannedEntry& entry, const Result& result) {
    std::vector<size_t> next;
    for (const auto& [index, follow] : entry.next) {
      if (follow == graph::Follow::Always ||
          (follow == graph::Follow::OnSuccess) == result.success) {
        next.push_back(index);
      }
    }
    return next;
  }

  void run_side_by_side(const std::vector<size_t>& entries, Result& result, int depth) {
    std::vector<Result> results(entries.size());
    try {
      if (depth > kDeepestParallel) {
        throw Error("limit", "parallel entries are nested more than {} deep", kDeepestParallel);
      }
      std::vector<std::jthread> threads;
      threads.reserve(entries.size());
      for (size_t i = 0; i < entries.size(); ++i) {
        threads.emplace_back([&, i] { results[i] = run_from(entries[i], result, depth); });
      }
    } catch (const std::exception&) {
      report(current_error().at({job_.file}).diagnostic());
      stop_.request_stop();
    }
    result.errors = 0;
    for (const Result& branch : results) {
      result.errors += branch.errors;
      result.counts += branch.counts;
      result.rows.insert(result.rows.end(), branch.rows.begin(), branch.rows.end());
      result.add_files(branch.files);
    }
  }

  void run_entry(const PlannedEntry& planned, Result& result);

  const graph::Job& job_;
  Launch& launch_;
  Log log_;
  Timestamp started_ = now();
  std::vector<PlannedEntry> plan_;
  RunLog run_log_;
  std::mutex mutex_;  // guards the next three
  std::vector<LoggedPart> logged_;
  Surroundings surroundings_;
  Counts counts_;
  std::atomic<bool> repeats_ = false;
  std::stop_source stop_;
  OnStop on_interrupt_;
};

/// Of one run of one entry.
class JobRun::Context final : public Surrounded<EntryContext> {
 public:
  Context(JobRun& job, Surroundings surroundings)
      : Surrounded(std::move(surroundings)),
        job_(job),
        logged_as_(job.run_log_.enter_entry(name())) {}

  void set_variable(const std::string& name, const std::string& value,
                    VariableScope scope) override {
    surroundings_.variables.set(name, value);
    job_.set_variable(name, value, scope);
  }
  const std::vector<std::string>& arguments() const override { return job_.launch_.arguments; }
  const Variables::Map& parameters() const override { return job_.launch_.parameters; }

  Result run(const graph::Transformation& transformation, const Child& child) override {
    Result result = run_transformation(transformation, launch_of(child));
    counts_ += result.counts;
    // Kettle tells the job only of the steps that the log table's fields name.
    if (transformation.kettle_behaviour) result.counts = logged_as_.counted;
    return result;
  }
  Result run(const graph::Job& job, Child& child) override {
    Launch launch = launch_of(child);
    JobRun inner(job, launch);
    Result result = inner.run();
    counts_ += inner.counts_;
    child.variables = launch.variables;
    return result;
  }
  std::unique_ptr<db::Database> connect(const Text& connection) override {
    return db::connect(address(connection),
                       {conventions(), job_.launch_.runtime.batch_rows, stop()});
  }

  const std::string& channel() const { return logged_as_.channel; }
  /// Of all that the entry ran.
  const Counts& counts() const { return counts_; }

  void stop_job() override { job_.stop_.request_stop(); }
  void repeat_job() override { job_.repeats_ = true; }

 private:
  Launch launch_of(const Child& child) {
    return {.runtime = job_.launch_.runtime,
            .variables = child.variables,
            .parameters = child.parameters,
            .arguments = child.arguments,
            .previous = child.previous,
            .log = child.log,
            .stop = stop(),
            .caller = &job_,
            .depth = job_.launch_.depth + 1,
            .purpose = purpose(),
            .log_parent = &logged_as_,
            .is_run_by_step = job_.launch_.is_run_by_step};
  }

  JobRun& job_;
  LogParent logged_as_;
  Counts counts_;
};

void JobRun::run_entry(const PlannedEntry& planned, Result& result) {
  const graph::Entry& entry = *planned.entry;
  std::unique_lock lock(mutex_);
  Surroundings surroundings = surroundings_.of(entry);
  lock.unlock();
  const LogTail tail;
  surroundings.log = tail.of(surroundings.log);
  Context context(*this, std::move(surroundings));
  const int number = entry.is_start() ? 0 : result.entry_number + 1;

  Observer* observer = entry.is_start() ? nullptr : launch_.runtime.observer;
  Progress progress{entry.name, entry.type};
  if (observer != nullptr) observer->entry(job_.name, launch_.depth, progress);
  if (!entry.is_start()) log_.basic(message("Starting entry [{}]", entry.name));
  const auto start = std::chrono::steady_clock::now();

  if (!planned.type->keeps_errors) result.errors = 0;
  const auto fail = [&] {
    result.success = false;
    result.errors = 1;
  };
  try {
    planned.type->run(planned.options.get(), context, result);
  } catch (const Cancelled&) {
    fail();
  } catch (const std::exception&) {
    report(current_error().at(entry.location).step(entry.name).diagnostic(), tail.of(log_));
    fail();
  }
  result.entry_number = number;
  result.log_text = tail.text();

  progress.status = result.success ? Status::Finished : Status::Failed;
  progress.counts = context.counts();
  lock.lock();
  counts_ += progress.counts;
  logged_[&entry - job_.entries.data()] = {
      entry.name,          entry.number,
      result.counts,       result.errors,
      result.success,      result.row_count(),
      result.files.size(), run_log_.wants_text_of_parts() ? result.log_text : "",
      context.channel()};
  lock.unlock();
  progress.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (entry.is_start()) return;
  log_.basic(message("Finished job entry [{}] (result=[{}])", entry.name, result.success));
  if (observer != nullptr) observer->entry(job_.name, launch_.depth, progress);
}

}  // namespace

Result run_job(const graph::Job& job, Launch& launch) { return JobRun(job, launch).run(); }

}  // namespace decant
