#include "cluster/stage_plan.h"

#include <algorithm>
#include <filesystem>

#include "engine/waits.h"
#include "files/file_system.h"
#include "files/volume.h"
#include "sdk/placement.h"

namespace decant::cluster {
namespace {

using Kind = Partitioning::Kind;

/// A step whose rows stay in the task that has them.
bool is_narrow(Kind kind) { return kind == Kind::RowWise || kind == Kind::Writes; }

/// A step's context before the run, when nothing is known of its rows.
class BeforeTheRun final : public Surrounded<BindContext> {
 public:
  using Surrounded::Surrounded;

  const SchemaPtr& input() const override { return no_fields_; }
  bool has_input() const override { return true; }
  bool input_was_empty() const override { return true; }
  SchemaPtr info_fields(std::string_view /*step*/) override { return no_fields_; }
  bool has_error_hop() const override { return false; }
  int copy() const override { return 0; }
  int copies() const override { return 1; }
  size_t batch_rows() const override { return 1; }

 private:
  SchemaPtr no_fields_ = share({});
};

class StagePlanner {
 public:
  StagePlanner(const Plan& plan, const Surroundings& around, const Settings& settings, bool in_job)
      : plan_(plan), around_(around), settings_(settings), in_job_(in_job) {}

  StagePlan plan() {
    for (size_t step = 0; step < plan_.steps.size(); ++step)
      made_.steps.push_back(partitioning_of(step));
    if (std::ranges::count(made_.steps, Kind::StopsSources, &Partitioning::kind) > 0) {
      std::ranges::fill(made_.steps,
                        Partitioning::single("a step stops the sources by the rows that it sees"));
    }
    if (settings_.partitions == 0) keep_what_is_not_worth_moving();
    stage_of_.resize(plan_.steps.size());
    for (size_t step = 0; step < plan_.steps.size(); ++step) {
      if (made_.in_tasks(step)) place(step);
    }
    return std::move(made_);
  }

 private:
  BeforeTheRun scope_of(const PlannedStep& step) const {
    Surroundings inner = (step.within ? step.within->surroundings : around_).of(*step.step);
    enter_step_copy(inner, 0, step.copies);
    return BeforeTheRun(std::move(inner));
  }

  Partitioning partitioning_of(size_t index) const {
    const PlannedStep& step = plan_.steps[index];
    const auto is_endless = [&](size_t hop) {
      return made_.steps[plan_.hops[hop].from].kind == Kind::Endless;
    };
    try {
      const BeforeTheRun scope = scope_of(step);
      Partitioning how{step.type->row_wise ? Kind::RowWise : Kind::Single};
      if (step.type->partitioning) how = step.type->partitioning(step.options.get(), scope);
      if (how.kind == Kind::StopsSources) return how;
      if (how.kind == Kind::Endless || std::ranges::any_of(step.inputs, is_endless)) {
        return {.kind = Kind::Endless, .why = "its rows may never end"};
      }
      if (how.kind == Kind::Single)
        return Partitioning::single(how.why.empty() ? why_undeclared(*step.type) : how.why);
      std::string why(hindrance_in_graph(step, how));
      if (why.empty()) why = hindrance_outside(index, how, scope);
      return why.empty() ? how : Partitioning::single(why);
    } catch (const Error& error) {
      // The step meets the same fault, and tells of it in its own way.
      return Partitioning::single(error.what());
    }
  }

  static std::string why_undeclared(const StepType& type) {
    if (type.side_effects) return "what it does outside the run must happen once";
    return type.source ? "its source cannot be cut into parts"
                       : "it may depend on the order of all rows";
  }

  std::string_view hindrance_in_graph(const PlannedStep& step, const Partitioning& how) const {
    const auto any_output = [&](const auto& test) {
      return std::ranges::any_of(step.outputs, [&](size_t hop) {
        return test(plan_.hops[hop], plan_.steps[plan_.hops[hop].to]);
      });
    };
    const auto count = [&](const std::vector<size_t>& hops, bool PlannedHop::* special) {
      return std::ranges::count_if(hops, [&](size_t hop) { return !(plan_.hops[hop].*special); });
    };
    const auto is_mapped = [&](size_t hop) {
      return plan_.steps[plan_.hops[hop].from].within || plan_.steps[plan_.hops[hop].to].within;
    };
    if (step.within || std::ranges::any_of(step.inputs, is_mapped) ||
        std::ranges::any_of(step.outputs, is_mapped)) {
      return "it is in a mapping, or beside one";
    }
    if (step.type->family == "Plug-ins") return "executors have no plug-ins";
    if (step.step->on_error) return "its error hop counts rejected rows in turn";
    if (step.survives_failure) return "its rows must outlive a failure";
    if (step.copies > 1) return "it runs in several copies";
    if (step.step->distribute && count(step.outputs, &PlannedHop::is_target) > 1)
      return "it deals its rows out in turn";
    if (!step.step->distribute &&
        any_output([](const PlannedHop&, const PlannedStep& next) { return next.copies > 1; })) {
      return "the next step runs in several copies";
    }
    const auto inputs = count(step.inputs, &PlannedHop::is_info);
    if (how.kind == Kind::Reads)
      return step.inputs.empty() ? "" : "rows of another step tell it what to read";
    if (!how.left.empty()) {
      const auto has_one_copy = [&](size_t hop) {
        return plan_.steps[plan_.hops[hop].from].copies == 1;
      };
      const bool is_plain =
          inputs == 0 && step.inputs.size() == 2 && std::ranges::all_of(step.inputs, has_one_copy);
      return is_plain ? "" : "it has other inputs than its two sides";
    }
    if (inputs == 0) return "no rows reach it";
    if (inputs > 1) return "it takes rows from several steps as they come";
    return how.kind == Kind::Writes && !step.outputs.empty() ? "later steps may look for its file"
                                                             : "";
  }

  std::string hindrance_outside(size_t index, const Partitioning& how,
                                const BindContext& scope) const {
    if (how.kind == Kind::Writes) return need_for_one_file(how.folder(scope));
    for (const std::string& path : how.paths ? how.paths(scope) : std::vector<std::string>()) {
      if (!tasks_reach(path, settings_)) return "executors do not see " + path;
    }
    if (how.hindrance) {
      if (std::string why = how.hindrance(scope); !why.empty()) return why;
    }
    if (!plan_.steps[index].type->database_uses) return {};
    if (how.kind != Kind::Reads) return "it uses the run's connection to a database";
    return shares_a_connection(index) ? "it must see what this run writes" : "";
  }

  std::string need_for_one_file(const std::string& path) const {
    if (settings_.one_file) return "the run asks for one file";
    if (in_job_) return "later entries of the job may look for its file";
    if (has_waits()) return "a step that waits may look for its file";
    if (!tasks_reach(path, settings_)) return "executors do not see " + path;
    const std::optional<files::FileInfo> old = files::file_system_of(path).info(path);
    return old && !old->is_folder ? path + " is one file already, and stays one" : "";
  }

  bool has_waits() const {
    return std::ranges::any_of(plan_.steps,
                               [](const PlannedStep& step) { return step.type->waits; });
  }

  bool shares_a_connection(size_t index) const {
    TransactionPlan uses{
        .unique_connections =
            static_cast<const graph::Transformation*>(around_.document)->unique_connections};
    for (size_t step = 0; step < plan_.steps.size(); ++step)
      add_database_uses(plan_, step, scope_of(plan_.steps[step]), uses);
    const std::vector<Placement> placements = place_uses(uses);
    const auto own = std::ranges::find(uses.uses, plan_.steps[index].name(), &PlannedUse::step);
    return !placements[own - uses.uses.begin()].session.empty();
  }

  size_t main_input_of(size_t step) const { return plan_.hops[main_hop(plan_, step)].from; }

  /// Rows that the driver has, and that would only come back to it, cost more to send than to work
  /// on.
  void keep_what_is_not_worth_moving() {
    std::vector<bool> goes_on(plan_.steps.size());
    for (size_t step = plan_.steps.size(); step-- > 0;) {
      goes_on[step] =
          made_.in_tasks(step) && (made_.steps[step].kind != Kind::RowWise ||
                                   std::ranges::any_of(plan_.steps[step].outputs, [&](size_t hop) {
                                     return made_.stays_in_cluster(plan_.hops[hop]) &&
                                            goes_on[plan_.hops[hop].to];
                                   }));
    }
    for (size_t step = 0; step < plan_.steps.size(); ++step) {
      if (!made_.in_tasks(step) || goes_on[step] || made_.in_tasks(main_input_of(step))) continue;
      made_.steps[step] = Partitioning::single("its rows come from the driver, and go back to it");
    }
  }

  void place(size_t step) {
    const bool follows = is_narrow(made_.steps[step].kind) && made_.in_tasks(main_input_of(step));
    if (follows && !would_write_again(step) &&
        !would_wait_for_itself(step, stage_of_[main_input_of(step)])) {
      stage_of_[step] = stage_of_[main_input_of(step)];
    } else {
      stage_of_[step] = made_.stages.size();
      made_.stages.emplace_back();
    }
    made_.stages[stage_of_[step]].push_back(step);
  }

  /// Spark runs a stage again when the rows that it handed on are lost, and by then its attempts
  /// have no folder. So a stage that writes hands none on.
  bool would_write_again(size_t step) const {
    if (made_.steps[step].kind != Kind::Writes) return false;
    const auto branches = [&](size_t each) { return plan_.steps[each].outputs.size() > 1; };
    return std::ranges::any_of(made_.stages[stage_of_[main_input_of(step)]], branches);
  }

  /// A stage starts once all its info streams have ended, so none of them may need its rows.
  bool would_wait_for_itself(size_t step, size_t stage) const {
    std::vector<size_t> pending;
    for (const size_t hop : plan_.steps[step].inputs) {
      if (plan_.hops[hop].is_info) pending.push_back(plan_.hops[hop].from);
    }
    if (!pending.empty() && has_waits()) return true;
    std::vector<bool> seen(plan_.steps.size());
    while (!pending.empty()) {
      const size_t needed = pending.back();
      pending.pop_back();
      if (seen[needed]) continue;
      seen[needed] = true;
      for (const size_t hop : plan_.steps[needed].inputs) pending.push_back(plan_.hops[hop].from);
      if (!made_.in_tasks(needed)) continue;
      if (stage_of_[needed] == stage) return true;
      std::ranges::copy(made_.stages[stage_of_[needed]], std::back_inserter(pending));
    }
    return false;
  }

  const Plan& plan_;
  const Surroundings& around_;
  const Settings& settings_;
  bool in_job_;
  StagePlan made_;
  std::vector<size_t> stage_of_;
};

}  // namespace

bool StagePlan::in_tasks(size_t step) const {
  return steps[step].kind != Kind::Single && steps[step].kind != Kind::Endless;
}

bool StagePlan::is_broadcast(const PlannedHop& hop) const {
  return hop.is_info && steps[hop.to].kind == Kind::RowWise;
}

bool StagePlan::stays_in_cluster(const PlannedHop& hop) const {
  return in_tasks(hop.from) && in_tasks(hop.to) && !is_broadcast(hop);
}

StagePlan plan_stages(const Plan& plan, const Surroundings& around, const Settings& settings,
                      bool in_job) {
  return StagePlanner(plan, around, settings, in_job).plan();
}

size_t main_hop(const Plan& plan, size_t step) {
  return *std::ranges::find_if(plan.steps[step].inputs,
                               [&](size_t hop) { return !plan.hops[hop].is_info; });
}

bool tasks_reach(const std::string& path, const Settings& settings) {
  if (files::is_remote(path)) return true;
  std::error_code unknown;
  const bool is_device = path.starts_with("/dev/") || path.starts_with("/proc/") ||
                         std::filesystem::is_other(path, unknown);
  return settings.shares_local_files && !is_device && !path.starts_with("zip:") &&
         !path.starts_with("gz:");
}

}  // namespace decant::cluster
