#include "cluster/proxies.h"

#include <algorithm>
#include <filesystem>

#include "base/cancellation.h"
#include "base/secrets.h"
#include "cluster/stage_run.h"

namespace decant::cluster {
namespace {

void append_texts(const Node& node, std::string& texts) {
  texts += node.text + "\n";
  for (const Node& child : node.children) append_texts(child, texts);
}

/// Only those that the steps could mean, since the others may be passwords.
Variables::Map variables_for(const RunState& run, const StagePlan& stages) {
  std::string texts;
  for (size_t step = 0; step < run.plan.steps.size(); ++step) {
    if (stages.in_tasks(step)) append_texts(run.plan.steps[step].step->settings, texts);
  }
  Variables::Map chosen;
  for (size_t before = 1; before != chosen.size();) {
    before = chosen.size();
    for (const auto& [name, value] : run.surroundings.variables.all()) {
      const bool is_meant = (name.starts_with("KETTLE_") && !names_a_secret(name)) ||
                            name == "ROUND_2_MODE" || name.starts_with("Internal.") ||
                            texts.find("{" + name + "}") != std::string::npos ||
                            texts.find("%" + name + "%") != std::string::npos;
      if (is_meant && chosen.emplace(name, value).second) texts += value + "\n";
    }
  }
  return chosen;
}

TaskSurroundings surroundings_of(const RunState& run, const StagePlan& stages,
                                 const Settings& settings) {
  const auto& document = static_cast<const graph::Transformation&>(*run.surroundings.document);
  TaskSurroundings around = surroundings_for_tasks(settings);
  around.name = document.name;
  around.file = std::filesystem::absolute(document.file);
  around.kettle_behaviour = document.kettle_behaviour;
  for (const graph::Step& step : document.steps) around.step_names.push_back(step.name);
  around.project = *run.surroundings.project;
  around.variables = variables_for(run, stages);
  return around;
}

/// Rows of the driver's, set aside until all have come.
struct Spool {
  void add(const Batch& batch) {
    batches.push(batch);
    rows += batch.rows();
    bytes += batch.bytes();
  }

  SpillFile batches;
  uint64_t rows = 0;
  uint64_t bytes = 0;
};

/// What the proxies of one run share.
class SpreadRun {
 public:
  SpreadRun(RunState& run, StagePlan stages, const Settings& settings, SchedulerSource scheduler)
      : run_(run),
        plan_(run.plan),
        stages_(std::move(stages)),
        settings_(settings),
        scheduler_(std::move(scheduler)),
        stop_(run.stop_main.get_token()) {}

  const StagePlan& stages() const { return stages_; }
  StepType& new_type(const StepType& like) { return types_.emplace_back(like); }

  /// All that a step's proxy does, once it has its ordinary input.
  void run(size_t step, Spool& input, StepContext& context) {
    send_inputs(step, input, context);
    change([&] { contexts_[step] = &context; });
    const auto stage =
        std::ranges::find(stages_.stages, step, [](const auto& steps) { return steps.front(); });
    if (stage != stages_.stages.end()) lead(*stage);
    await([&] { return ended_.contains(step); });
    if (const auto failure = locked([&] { return ended_[step]; })) throw Error(*failure);

    if (run_.launch.tap) {
      jobs().fetch(locked([&] { return tapped_[step]; }),
                   [&](const Batch& batch) { run_.launch.tap(context.name(), batch); });
    }
    for (const size_t hop : plan_.steps[step].outputs) {
      if (stages_.stays_in_cluster(plan_.hops[hop])) continue;
      const std::string& reader = plan_.steps[plan_.hops[hop].to].step->name;
      jobs().fetch(locked([&] { return given_[hop].dataset; }),
                   [&](const Batch& batch) { context.emit_to(reader, batch); });
    }
  }

 private:
  Jobs& jobs() {
    const std::scoped_lock lock(starting_);
    // Where Spark would not start for one proxy, it is not tried for each of the others.
    if (std::exchange(has_tried_, true) && !jobs_) await([] { return false; });
    if (!jobs_) {
      jobs_.emplace(scheduler_(run_.surroundings.log, stop_), settings_,
                    surroundings_of(run_, stages_, settings_), run_.surroundings.conventions,
                    stop_);
    }
    return *jobs_;
  }

  void send_inputs(size_t step, Spool& input, StepContext& context) {
    for (const size_t index : plan_.steps[step].inputs) {
      const PlannedHop& hop = plan_.hops[index];
      if (stages_.stays_in_cluster(hop)) continue;
      const std::string& writer = plan_.steps[hop.from].step->name;
      const SchemaPtr fields = hop.is_info ? context.info_fields(writer) : context.input();
      Spool info;
      while (const std::optional<Batch> batch =
                 hop.is_info ? context.read_info(writer) : std::nullopt)
        info.add(*batch);
      // A step that failed has closed its output too.
      throw_if_stopped(stop_);
      Spool& all = hop.is_info ? info : input;
      HopRows rows{jobs().upload(all.batches, all.rows, all.bytes, fields)};
      if (stages_.steps[step].kind == Partitioning::Kind::ByKey)
        rows = route_by_key(rows.dataset, index, plan_, stages_, jobs());
      change([&] { sent_[index] = std::move(rows); });
    }
  }

  void lead(const std::vector<size_t>& steps) {
    StageContext context{plan_, stages_, jobs(), run_.launch.tap != nullptr};
    for (const size_t step : steps) {
      await([&] { return contexts_.contains(step); });
      context.steps[step] = locked([&] { return contexts_[step]; });
      for (const size_t hop : plan_.steps[step].inputs) {
        if (context.steps.contains(plan_.hops[hop].from)) continue;
        auto& rows = stages_.stays_in_cluster(plan_.hops[hop]) ? given_ : sent_;
        await([&] { return rows.contains(hop); });
        context.inputs[hop] = locked([&] { return rows[hop]; });
      }
    }
    try {
      StageOutput output = run_stage(steps, context);
      change([&] {
        given_.merge(output.hops);
        tapped_.merge(output.tapped);
        for (const size_t step : steps) ended_[step];
      });
    } catch (const Error& error) {
      // The proxy of the step that it is about fails with it, and that stops the others.
      const auto failed =
          std::ranges::find(plan_.steps, error.diagnostic().step, &PlannedStep::name);
      const size_t step = failed - plan_.steps.begin();
      if (!context.steps.contains(step)) throw;
      change([&] { ended_[step] = error.diagnostic(); });
    }
  }

  template <typename Read>
  std::invoke_result_t<Read> locked(const Read& read) {
    const std::scoped_lock lock(mutex_);
    return read();
  }
  void change(const std::function<void()>& work) {
    locked(work);
    changed_.notify_all();
  }
  void await(const std::function<bool()>& holds) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop_, holds)) throw Cancelled{};
  }

  RunState& run_;
  /// As it was before the proxies.
  const Plan plan_;
  const StagePlan stages_;
  const Settings& settings_;
  SchedulerSource scheduler_;
  std::stop_token stop_;
  std::deque<StepType> types_;
  std::mutex starting_;
  bool has_tried_ = false;
  std::optional<Jobs> jobs_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<size_t, StepContext*> contexts_;
  /// By hop: what tasks gave, and what the driver sent them.
  std::map<size_t, HopRows> given_;
  std::map<size_t, HopRows> sent_;
  std::map<size_t, Dataset> tapped_;
  /// The steps whose stage has run, each with its error.
  std::map<size_t, std::optional<Diagnostic>> ended_;
};

class Proxy final : public Step {
 public:
  Proxy(SpreadRun& run, size_t step) : run_(run), step_(step) {}

  void consume(const Batch& batch, StepContext& /*context*/) override { input_.add(batch); }
  void finish(StepContext& context) override { run_.run(step_, input_, context); }

 private:
  SpreadRun& run_;
  size_t step_;
  Spool input_;
};

}  // namespace

void put_proxies(RunState& run, StagePlan stages, const Settings& settings,
                 SchedulerSource scheduler) {
  const auto spread =
      std::make_shared<SpreadRun>(run, std::move(stages), settings, std::move(scheduler));
  run.shared["the cluster"] = spread;
  for (size_t step = 0; step < run.plan.steps.size(); ++step) {
    if (!spread->stages().in_tasks(step)) continue;
    PlannedStep& planned = run.plan.steps[step];
    StepType& type = spread->new_type(*planned.type);
    type.any_fields |= spread->stages().steps[step].kind == Partitioning::Kind::RowWise;
    type.bind = [&shared = *spread, step](const void* /*options*/, BindContext& /*context*/) {
      return Bound{nullptr, std::make_unique<Proxy>(shared, step)};
    };
    planned.type = &type;
    planned.is_proxy = true;
    for (const size_t index : planned.outputs) {
      PlannedHop& hop = run.plan.hops[index];
      // Each hop gets its own rows. One that carries none stays, for the order of steps that it
      // tells.
      hop.is_target = true;
      hop.is_info |= spread->stages().stays_in_cluster(hop);
    }
  }
}

}  // namespace decant::cluster
