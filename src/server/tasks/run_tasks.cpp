#include <algorithm>
#include <map>
#include <mutex>

#include "engine/job_run.h"
#include "engine/preview.h"
#include "engine/transformation_run.h"
#include "server/tasks/rows.h"
#include "server/tasks/work.h"

namespace decant::server {
namespace {

constexpr size_t kMemory = size_t{512} << 20;
constexpr int64_t kMostPreviewRows = 10'000;
constexpr size_t kRejectedRowsShown = 200;
constexpr size_t kProblemsShown = 100;

Json progress_json(const Progress& progress) {
  const Counts& rows = progress.counts;
  return Json::object({{"name", progress.name},
                       {"status", status_name(progress.status)},
                       {"read", rows.read},
                       {"written", rows.written},
                       {"input", rows.input},
                       {"output", rows.output + rows.updated},
                       {"rejected", rows.rejected},
                       {"seconds", progress.seconds},
                       {"busy", std::max(0.0, progress.seconds - progress.waited_seconds)}});
}

/// Passes a run on to the page.
class Reporter : public Observer {
 public:
  explicit Reporter(const Work& work) : work_(work) {}

  void transformation(const std::string& name, int depth, Status /*status*/,
                      const std::vector<Progress>& steps) override {
    if (depth > 1) return;
    work_.tell("steps",
               Json::object(
                   {{"name", name}, {"depth", depth}, {"steps", json_list(steps, progress_json)}}));
  }

  void entry(const std::string& /*job*/, int depth, const Progress& entry) override {
    if (depth == 0) work_.tell("entry", progress_json(entry));
  }

  void failure(const Diagnostic& diagnostic) override {
    const std::scoped_lock lock(mutex_);
    if (++problems_ <= kProblemsShown) work_.tell("problem", Json::raw(diagnostic.to_json()));
  }

  void rejected(const std::string& step, const Batch& batch) {
    const std::scoped_lock lock(mutex_);
    const size_t count = std::min(batch.rows(), kRejectedRowsShown - rejected_[step]);
    if (count == 0) return;
    rejected_[step] += count;
    const Json table = rows_json({batch.slice(0, count)}, work_.project.zone);
    work_.tell("rejected", Json::object({{"step", step}, {"table", table}}));
  }

 private:
  const Work& work_;
  std::mutex mutex_;
  size_t problems_ = 0;
  std::map<std::string, size_t> rejected_;
};

Launch launch_of(const Work& work, Runtime& runtime, LogLevel level) {
  return {.runtime = runtime,
          .variables = work.project.variables,
          .parameters = work.project.parameters,
          .log = Log(level, work.log),
          .stop = work.stop};
}

}  // namespace

Json preview_task(const Work& work) {
  const auto* transformation = std::get_if<graph::Transformation>(&work.document);
  if (transformation == nullptr) throw Error("bad_request", "a job has no rows");
  struct FirstFailure : Observer {
    void failure(const Diagnostic& diagnostic) override {
      std::call_once(once, [&] { first = diagnostic; });
    }
    std::once_flag once;
    Diagnostic first{.code = "stopped", .message = "the preview was stopped"};
  } observer;
  Runtime runtime(work.project, kMemory);
  runtime.observer = &observer;
  const int64_t rows = parse_integer(work.text("rows")).value_or(1);
  const auto batches = preview_step(*transformation, work.text("step"),
                                    std::clamp<int64_t>(rows, 1, kMostPreviewRows),
                                    launch_of(work, runtime, LogLevel::Minimal));
  if (!batches) throw Error(observer.first);
  return rows_json(*batches, work.project.zone);
}

Json run_task(const Work& work) {
  Reporter reporter(work);
  Runtime runtime(work.project, kMemory);
  runtime.observer = &reporter;
  Launch launch =
      launch_of(work, runtime, parse_log_level(work.text("level")).value_or(LogLevel::Basic));
  launch.rejected_tap = std::bind_front(&Reporter::rejected, &reporter);
  const auto* job = std::get_if<graph::Job>(&work.document);
  const Result result =
      job != nullptr ? run_job(*job, launch)
                     : run_transformation(std::get<graph::Transformation>(work.document), launch);
  return status_name(result.success               ? Status::Finished
                     : work.stop.stop_requested() ? Status::Stopped
                                                  : Status::Failed);
}

}  // namespace decant::server
