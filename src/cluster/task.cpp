#include "cluster/task.h"

#include <algorithm>
#include <deque>

#include "base/cancellation.h"
#include "cluster/task_steps.h"
#include "engine/run_state.h"
#include "engine/transformation_run.h"
#include "files/file_system.h"
#include "files/scratch_file.h"

namespace decant::cluster {
namespace {

using Role = TaskStep::Role;

/// Ends the name of a step that is only a piece of the one that it is named for.
constexpr std::string_view kPiece = " (on a cluster)";

/// The frames of an input that must wait until the steps ask for them.
class SpooledFrames {
 public:
  void add(const std::string& frame) {
    file_.write(frame);
    sizes_.push_back(frame.size());
  }
  std::optional<std::string> next() {
    if (taken_ == sizes_.size()) return std::nullopt;
    if (taken_ == 0) file_.close();
    std::string frame(sizes_[taken_++], '\0');
    file_.read_at(offset_, frame.data(), frame.size());
    offset_ += frame.size();
    return frame;
  }

 private:
  files::ScratchFile file_;
  std::vector<size_t> sizes_;
  size_t taken_ = 0;
  uint64_t offset_ = 0;
};

std::string whole_step(std::string name) {
  if (name.ends_with(kPiece)) name.resize(name.size() - kPiece.size());
  return name;
}

class TaskRun final : Observer {
 public:
  TaskRun(const Stage& stage, const Task& task, const TaskInput& input, const FrameSink& output)
      : stage_(stage), task_(task), input_(input), output_(output) {
    report_.steps.resize(stage.steps.size());
    graph_.name = stage.around.name;
    graph_.file = stage.around.file;
    graph_.kettle_behaviour = stage.around.kettle_behaviour;
    for (const std::string& name : stage.around.step_names) graph_.steps.emplace_back().name = name;
    for (const auto& [name, value] : stage.around.variables) variables_.set(name, value);
  }

  TaskReport run(const std::stop_token& stop) {
    try {
      spool_all_but_the_last_input();
      run_steps(stop);
    } catch (const std::exception&) {
      report_.failure = current_error().diagnostic();
    }
    if (report_.failure) report_.failure->step = whole_step(report_.failure->step);
    return std::move(report_);
  }

 private:
  void spool_all_but_the_last_input() {
    const auto inputs = std::ranges::count(stage_.steps, Role::Input, &TaskStep::role);
    spooled_ = std::vector<SpooledFrames>(std::max<ptrdiff_t>(inputs, 1) - 1);
    while ((next_ = input_()) && next_->first < spooled_.size())
      spooled_[next_->first].add(next_->second);
  }

  FrameSource source_of(size_t input) {
    if (input < spooled_.size()) return [this, input] { return spooled_[input].next(); };
    return [this]() -> std::optional<std::string> {
      if (!next_) return std::nullopt;
      return std::exchange(next_, input_())->second;
    };
  }

  Plan plan() {
    Plan plan{.hops = stage_.hops};
    size_t inputs = 0;
    for (const TaskStep& step : stage_.steps) {
      const size_t number = plan.steps.size();
      const StepType* own =
          step.step.type.empty() ? nullptr : find_step_type(step.step.type, step.step.syntax);
      PlannedStep& planned = plan.steps.emplace_back(&step.step, own);
      if (own != nullptr) planned.options = own->read_or_throw(step.step);
      if (step.is_tapped) {
        taps_.try_emplace(step.step.name, tap_step_, number, task_.number,
                          conventions_of(graph_, stage_.around.project, variables_), output_,
                          report_.steps[number]);
      }
      if (step.role == Role::Own) continue;
      const bool gives_its_rows =
          step.role == Role::ReadPart || step.role == Role::WritePart || step.role == Role::Reorder;
      // The step's own name may go into its fields, and tells a capture whose rows they are.
      const bool keeps_name =
          gives_its_rows || step.role == Role::BeforeShuffle || step.role == Role::AfterShuffle;
      if (!keeps_name) planned.suffix = kPiece;
      const TaskPlace& place = places_.emplace_back(
          step, number, task_, step.role == Role::Input ? source_of(inputs++) : FrameSource(),
          output_, report_.steps[number]);
      StepType& type = types_.emplace_back();
      type.source =
          step.role == Role::Input || step.role == Role::ReadPart || step.role == Role::CopyPart;
      type.any_fields = step.role == Role::Output && step.buckets == 1;
      type.side_effects = step.role == Role::WritePart;
      type.bind = [&place, own](const void* options, BindContext& context) {
        return bind_role(place, own, options, context);
      };
      planned.type = &type;
    }
    for (size_t hop = 0; hop < plan.hops.size(); ++hop) {
      plan.steps[plan.hops[hop].from].outputs.push_back(hop);
      plan.steps[plan.hops[hop].to].inputs.push_back(hop);
    }
    return plan;
  }

  void run_steps(const std::stop_token& stop) {
    Runtime runtime(stage_.around.project, stage_.around.memory);
    runtime.batch_rows = stage_.around.batch_rows;
    runtime.observer = this;
    runtime.log_counts = false;
    const Plan steps = plan();
    Launch launch{
        .runtime = runtime,
        .variables = variables_,
        .log = Log(LogLevel::Minimal, [this](std::string_view line) { keep_warning(line); }),
        .stop = stop,
        .plan = &steps};
    if (!taps_.empty()) {
      launch.tap = [this](const std::string& step, const Batch& batch) {
        if (const auto tap = taps_.find(step); tap != taps_.end()) tap->second.write(batch, {});
      };
    }
    const Result result = run_transformation(graph_, launch);
    if (report_.failure) return;
    if (!result.success) throw Cancelled{};
    for (auto& [step, tap] : taps_) tap.close(Batch().schema());
    for (const ResultFile& file : result.files)
      report_.result_files.emplace_back(file.origin, file.path);
    for (StepReport& step : report_.steps) {
      if (!step.file.empty())
        step.file_size = files::file_system_of(step.file).info(step.file).value().size;
    }
  }

  /// Of the form "time - step.copy - warning: text".
  void keep_warning(std::string_view line) {
    constexpr std::string_view kMark = ".0 - warning: ";
    constexpr size_t kMostWarnings = 20;
    const size_t step = line.find(" - ") + 3;
    const size_t mark = line.find(kMark);
    if (mark == std::string_view::npos || report_.warnings.size() == kMostWarnings) return;
    report_.warnings.emplace_back(whole_step(std::string(line.substr(step, mark - step))),
                                  trim(line.substr(mark + kMark.size())));
  }

  void transformation(const std::string& /*name*/, int /*depth*/, Status /*status*/,
                      const std::vector<Progress>& steps) override {
    for (size_t index = 0; index < steps.size(); ++index)
      report_.steps[index].counts = steps[index].counts;
  }

  void failure(const Diagnostic& error) override {
    const std::scoped_lock lock(failing_);
    if (!report_.failure) report_.failure = error;
  }

  const Stage& stage_;
  const Task& task_;
  const TaskInput& input_;
  const FrameSink& output_;
  const TaskStep tap_step_{.routing = TaskStep::Routing::Pieces};
  graph::Transformation graph_;
  Variables variables_;
  TaskReport report_;
  std::mutex failing_;
  std::vector<SpooledFrames> spooled_;
  std::optional<std::pair<size_t, std::string>> next_;
  std::deque<TaskPlace> places_;
  std::deque<StepType> types_;
  std::map<std::string, Channel> taps_;
};

}  // namespace

TaskReport run_task(const Stage& stage, const Task& task, const TaskInput& input,
                    const FrameSink& output, const std::stop_token& stop) {
  return TaskRun(stage, task, input, output).run(stop);
}

}  // namespace decant::cluster
