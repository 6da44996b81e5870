#include "cluster/cluster.h"

#include "cluster/proxies.h"
#include "values/exact_conventions.h"

namespace decant::cluster {
namespace {

class Cluster final : public Spreader {
 public:
  explicit Cluster(Settings settings) : settings_(std::move(settings)) {}

  void spread(RunState& run) override {
    const Launch& launch = run.launch;
    if (launch.purpose != Purpose::Run || launch.planned_types != nullptr || launch.is_run_by_step)
      return;
    put_proxies(run, plan_stages(run.plan, run.surroundings, settings_, launch.caller != nullptr),
                settings_, [this](const Log& log, const std::stop_token& stop) -> Scheduler& {
                  return scheduler(log, stop);
                });
  }

  Portions portions(const Log& log, const std::stop_token& stop) override {
    return {settings_.partitions, scheduler(log, stop).cores(stop)};
  }

  bool reaches(const std::string& path) const override { return tasks_reach(path, settings_); }

  std::vector<std::string> copy_parts(const std::string& table,
                                      const std::vector<std::string>& parts,
                                      const std::function<void(const Batch&)>& receive,
                                      const Log& log, const std::stop_token& stop) override {
    TaskSurroundings around = surroundings_for_tasks(settings_);
    around.name = around.file = "table " + table;
    Jobs jobs(scheduler(log, stop), settings_, std::move(around), exact_conventions(), stop);
    Stage stage;
    const size_t copier = stage.add({.role = TaskStep::Role::CopyPart});
    const size_t output =
        stage.add({.role = TaskStep::Role::Output, .routing = TaskStep::Routing::Pieces}, copier);
    const JobResult result = jobs.run({.stage = std::move(stage), .parts = parts});
    jobs.fetch(result.dataset(output), [&](const Batch& batch) {
      if (!batch.empty()) receive(batch);
    });
    std::vector<std::string> receipts;
    receipts.reserve(parts.size());
    for (const auto& report : result.reports)
      receipts.push_back(report.value().steps[copier].receipt);
    return receipts;
  }

  std::string application() const override {
    const std::scoped_lock lock(mutex_);
    return scheduler_ ? scheduler_->application() : "";
  }

 private:
  Scheduler& scheduler(const Log& log, const std::stop_token& stop) {
    const std::scoped_lock lock(mutex_);
    if (failure_) throw Error(*failure_);
    if (scheduler_) return *scheduler_;
    if (settings_.master == kNoSpark) return *(scheduler_ = local_scheduler());
    try {
      scheduler_ = spark_scheduler(settings_, log.about("Spark"), stop);
    } catch (const Error& error) {
      failure_ = error.diagnostic();
      throw;
    }
    log.about("Spark").basic(
        message("Application {} on {}", scheduler_->application(), settings_.master));
    return *scheduler_;
  }

  const Settings settings_;
  mutable std::mutex mutex_;
  std::unique_ptr<Scheduler> scheduler_;
  /// Why Spark would not start, which may take it a minute to find.
  std::optional<Diagnostic> failure_;
};

}  // namespace

std::unique_ptr<Spreader> make_cluster(Settings settings) {
  return std::make_unique<Cluster>(std::move(settings));
}

}  // namespace decant::cluster
