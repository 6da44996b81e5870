#include "cluster/stage_run.h"

#include <algorithm>
#include <set>

#include "cluster/part_folder.h"
#include "cluster/ranges.h"

namespace decant::cluster {
namespace {

using Kind = Partitioning::Kind;
using Role = TaskStep::Role;
using Routing = TaskStep::Routing;

/// The steps of a stage that take a hop's rows out of it.
struct Exit {
  size_t first;
  size_t last;
};

Exit add_exit(Stage& stage, size_t from, const PlannedHop& hop, const Plan& plan,
              const StagePlan& stages, bool stays) {
  const graph::Step& reader = *plan.steps[hop.to].step;
  const PlannedHop way{.is_target = hop.is_target};
  if (!stays || stages.steps[hop.to].kind != Kind::ByKey) {
    TaskStep output{.role = Role::Output, .routing = stays ? Routing::None : Routing::Pieces};
    output.step.name = reader.name;
    const size_t only = stage.add(std::move(output), from, way);
    return {only, only};
  }
  const size_t first = stage.add({reader, Role::Number}, from, way);
  const size_t reduced =
      stages.steps[hop.to].before_shuffle ? stage.add({reader, Role::BeforeShuffle}, first) : first;
  return {first,
          stage.add({.step = reader, .role = Role::Output, .routing = Routing::Hash}, reduced)};
}

/// As many tasks take the rows as gave them.
void choose_buckets(Jobs::Work& work) {
  for (TaskStep& step : work.stage.steps) {
    if (step.routing != Routing::Hash) continue;
    step.buckets = std::min(work.parts.size() + work.view.rows.size(), kMostBuckets);
  }
}

HopRows rows_of(const Exit& exit, const Stage& stage, const JobResult& result) {
  HopRows rows{result.dataset(exit.last), stage.steps[exit.last].buckets};
  for (const std::optional<TaskReport>& report : result.reports) {
    if (report) rows.read += report->steps[exit.first].counts.read;
  }
  return rows;
}

/// What takes them back, when it is added.
Counts opposite(const Counts& rows) {
  return {-rows.read,    -rows.written, -rows.input,   -rows.output,
          -rows.updated, -rows.deleted, -rows.rejected};
}

class StageRun {
 public:
  StageRun(const std::vector<size_t>& steps, const StageContext& context)
      : steps_(steps),
        context_(context),
        plan_(context.plan),
        head_(steps.front()),
        how_(context.stages.steps[head_]) {}

  StageOutput run() {
    add_sides();
    add_head();
    for (const size_t step : std::span(steps_).subspan(1)) add_follower(step);
    for (const size_t step : steps_) connect(step);
    work_.follow = [this](const TaskReport& report) { count(report); };
    const JobResult result = run_until_right();

    for (auto& [step, folder] : folders_) folder.adopt(result, places_[step]);
    pass_on(result);
    StageOutput output;
    for (const auto& [hop, exit] : exits_) output.hops[hop] = rows_of(exit, work_.stage, result);
    for (const size_t step : steps_) {
      context_of(step).count({.read = broadcast_rows(step)});
      if (context_.taps) output.tapped[step] = result.dataset(places_[step]);
    }
    return output;
  }

 private:
  StepContext& context_of(size_t step) const { return *context_.steps.at(step); }
  const std::string& writer_of(size_t hop) const {
    return plan_.steps[plan_.hops[hop].from].step->name;
  }

  TaskStep task_step(size_t step) {
    const Partitioning& how = context_.stages.steps[step];
    TaskStep made{*plan_.steps[step].step, how.kind == Kind::Reads ? Role::ReadPart : Role::Own,
                  context_.taps};
    if (how.kind != Kind::Writes) return made;
    made.role = Role::WritePart;
    try {
      StepContext& context = context_of(step);
      folders_.try_emplace(step, how.folder(context), context.staging())
          .first->second.prepare(made);
    } catch (Error& error) {
      error.step(made.step.name);
      throw;
    }
    return made;
  }

  void add_sides() {
    for (const auto& [hop, rows] : context_.inputs) {
      if (!context_.stages.is_broadcast(plan_.hops[hop])) continue;
      sides_[hop] = work_.stage.add(input_step(rows.dataset, writer_of(hop)));
      work_.sides.push_back(rows.dataset);
    }
  }

  void add_head() {
    Stage& stage = work_.stage;
    TaskStep head = task_step(head_);
    if (how_.kind == Kind::Reads) {
      places_[head_] = stage.add(std::move(head));
      return;
    }
    const bool has_sides = !how_.left.empty();
    const PlannedStep& planned = plan_.steps[head_];
    const std::vector<size_t> hops = has_sides ? std::vector{plan_.info_hop(planned, how_.left),
                                                             plan_.info_hop(planned, how_.right)}
                                               : std::vector{main_hop(plan_, head_)};
    std::vector<Dataset> inputs;
    inputs.reserve(hops.size());
    for (const size_t hop : hops) inputs.push_back(context_.inputs.at(hop).dataset);
    if (how_.kind == Kind::ByKey) {
      inputs = {run_by_key(context_.inputs.at(hops[0]))};
      head.role = Role::Reorder;
      head.keys = TaskStep::Keys::Position;
      head.total_rows = inputs[0].total_rows();
    }
    const bool stays = how_.kind == Kind::RowWise || how_.kind == Kind::Writes;
    work_.view =
        stays ? context_.jobs.in_place(inputs[0]) : by_key_range(context_.jobs, inputs, head, how_);
    for (size_t input = 0; input < inputs.size(); ++input) {
      const size_t from = stage.add(input_step(inputs[input], writer_of(hops[input])));
      stage.hops.push_back(
          {.from = from, .to = from + inputs.size() - input, .is_info = has_sides});
    }
    places_[head_] = stage.add(std::move(head));
  }

  /// Gives the step's rows with their positions, in no order.
  Dataset run_by_key(const HopRows& rows) {
    const graph::Step& step = *plan_.steps[head_].step;
    Stage stage;
    const size_t keyed =
        stage.add({step, Role::AfterShuffle}, stage.add(input_step(rows.dataset, "rows")));
    const size_t output = stage.add({.role = Role::Output}, keyed);
    context_of(head_).count({.read = rows.read});
    return context_.jobs
        .run({.stage = std::move(stage),
              .view = context_.jobs.by_bucket({rows.dataset}, rows.buckets)})
        .dataset(output);
  }

  void add_follower(size_t step) {
    const PlannedHop& hop = plan_.hops[main_hop(plan_, step)];
    places_[step] =
        work_.stage.add(task_step(step), places_[hop.from], {.is_target = hop.is_target});
  }

  void connect(size_t step) {
    for (const size_t hop : plan_.steps[step].inputs) {
      if (sides_.contains(hop))
        work_.stage.hops.push_back({.from = sides_[hop], .to = places_[step], .is_info = true});
    }
    for (const size_t index : plan_.steps[step].outputs) {
      const PlannedHop& hop = plan_.hops[index];
      if (places_.contains(hop.to)) continue;
      exits_[index] = add_exit(work_.stage, places_[step], hop, plan_, context_.stages,
                               context_.stages.stays_in_cluster(hop));
    }
  }

  /// Runs the tasks again where a file was cut within a row, or where parts must agree and do not.
  JobResult run_until_right() {
    for (int cuts = 0;;) {
      if (how_.kind == Kind::Reads && work_.parts.empty())
        work_.parts = how_.cut(context_of(head_), context_.jobs.portions(), cuts++);
      choose_buckets(work_);
      try {
        JobResult result = context_.jobs.run(work_);
        if (!settle_parts(result)) return result;
      } catch (const Error& error) {
        if (error.code() != kWrongCut) throw;
        context_of(head_).log().detailed(
            "A quoted line break lay at a cut, so the file is cut anew");
        work_.parts.clear();
      }
      for (const auto& [step, rows] : std::exchange(counted_, {}))
        context_of(step).count(opposite(rows));
    }
  }

  /// Whether any had to be settled.
  bool settle_parts(const JobResult& result) {
    bool any = false;
    for (const auto& [step, folder] : folders_) {
      std::set<std::string> needs;
      for (const StepReport* part : written_parts(result, places_[step]))
        needs.insert(part->receipt);
      if (needs.size() == 1) continue;
      std::string& settled = work_.stage.steps[places_[step]].settled;
      if (!settled.empty())
        throw Error("mixed_types", "the parts of the output have different types");
      settled = context_.stages.steps[step].settle({needs.begin(), needs.end()});
      any = true;
    }
    return any;
  }

  /// Each task reads them, but they count once.
  uint64_t broadcast_rows(size_t step) const {
    uint64_t rows = 0;
    for (const size_t hop : plan_.steps[step].inputs) {
      if (sides_.contains(hop)) rows += context_.inputs.at(hop).dataset.total_rows();
    }
    return rows;
  }

  void count(const TaskReport& report) {
    for (const auto& [step, place] : places_) {
      Counts rows = report.steps[place].counts;
      if (work_.stage.steps[place].role == Role::Reorder) rows.read = 0;
      rows.read -= std::min(rows.read, broadcast_rows(step));
      context_of(step).count(rows);
      counted_[step] += rows;
    }
  }

  StepContext& context_named(const std::string& name) const {
    const auto found = std::ranges::find_if(
        steps_, [&](size_t step) { return plan_.steps[step].step->name == name; });
    return context_of(found == steps_.end() ? head_ : *found);
  }

  void pass_on(const JobResult& result) const {
    std::set<std::pair<std::string, std::string>> warned;
    for (const std::optional<TaskReport>& report : result.reports) {
      if (!report) continue;
      for (const auto& [step, text] : report->warnings) {
        if (warned.emplace(step, text).second) context_named(step).log().warn(text);
      }
      for (const auto& [step, path] : report->result_files) {
        const auto is_it = [&](const StepReport& each) { return each.file == path; };
        if (std::ranges::none_of(report->steps, is_it)) context_named(step).add_result_file(path);
      }
    }
  }

  const std::vector<size_t>& steps_;
  const StageContext& context_;
  const Plan& plan_;
  size_t head_;
  const Partitioning& how_;
  Jobs::Work work_;
  /// The numbers within the stage: of each step of the plan, and of each hop's Input.
  std::map<size_t, size_t> places_;
  std::map<size_t, size_t> sides_;
  std::map<size_t, Exit> exits_;
  std::map<size_t, PartFolder> folders_;
  std::map<size_t, Counts> counted_;
};

}  // namespace

StageOutput run_stage(const std::vector<size_t>& steps, const StageContext& context) {
  return StageRun(steps, context).run();
}

HopRows route_by_key(const Dataset& rows, size_t hop, const Plan& plan, const StagePlan& stages,
                     Jobs& jobs) {
  Jobs::Work work{.view = jobs.in_place(rows)};
  const size_t input = work.stage.add(input_step(rows, "rows"));
  const Exit exit = add_exit(work.stage, input, {.to = plan.hops[hop].to}, plan, stages, true);
  choose_buckets(work);
  return rows_of(exit, work.stage, jobs.run(work));
}

}  // namespace decant::cluster
