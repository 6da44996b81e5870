#include "engine/waits.h"

#include <algorithm>

#include "base/cancellation.h"
#include "engine/held_sending.h"
#include "engine/inbox.h"
#include "engine/run_state.h"
#include "options/yaml_options.h"

namespace decant {
namespace {

/// The step that has this name in the asker's own file. Where that includes a transformation, all
/// the steps that stand in its place, in their order.
std::vector<size_t> steps_named(const Plan& plan, const PlannedStep& asker, std::string_view name) {
  const std::string whole =
      to_lower(message("{}{}", asker.within ? asker.within->name + "/" : "", name));
  std::vector<size_t> found;
  for (size_t index = 0; index < plan.steps.size(); ++index) {
    const PlannedStep& step = plan.steps[index];
    if (step.within == asker.within) {
      if (equals_ignoring_case(step.step->name, name)) found.push_back(index);
      continue;
    }
    // "mapping/step", or with the mapping's copy "mapping.0/step".
    const std::string path = to_lower(step.name());
    if (!step.within || !path.starts_with(whole)) continue;
    const std::string_view rest = std::string_view(path).substr(whole.size());
    const std::string_view copy = rest.substr(0, rest.find('/'));
    if (copy.empty() || (copy.front() == '.' && parse_integer(copy.substr(1))))
      found.push_back(index);
  }
  return found;
}

/// Kettle counts a row that it copies once for each queue that gets it.
uint64_t queues_per_row(const Plan& plan, const PlannedStep& step) {
  uint64_t queues = 0;
  for (const size_t index : step.outputs) {
    const PlannedHop& hop = plan.hops[index];
    if (hop.is_target || step.step->distribute) return 1;
    const int copies = plan.steps[hop.to].copies;
    if (!hop.is_error) queues += copies == step.copies ? 1 : copies;
  }
  return std::max<uint64_t>(queues, 1);
}

bool may_stage_files(const StepType& type) { return type.rehearses && !type.database_uses; }

}  // namespace

void plan_waits(Plan& plan, std::vector<Diagnostic>& problems) {
  for (size_t index = 0; index < plan.steps.size(); ++index) {
    PlannedStep& waiter = plan.steps[index];
    if (waiter.type == nullptr || !waiter.type->waits) continue;
    for (const auto& name : texts_with_role(waiter.type->options_of(waiter.options), Role::Step)) {
      const std::vector<size_t> awaited = steps_named(plan, waiter, name);
      const auto comes_after = [&](size_t other) {
        return other == index || steps_before(plan, other)[index];
      };
      if (std::ranges::none_of(awaited, comes_after)) {
        waiter.awaited.insert(waiter.awaited.end(), awaited.begin(), awaited.end());
        continue;
      }
      problems.push_back(
          Error("endless_wait", "this step waits for \"{}\", which cannot end before it", name)
              .at(waiter.step->location)
              .step(waiter.step->name)
              .help("wait only for steps that do not come after this one")
              .diagnostic());
    }
  }
}

std::vector<bool> steps_before(const Plan& plan, size_t step) {
  std::vector<bool> before(plan.steps.size());
  std::vector<size_t> pending = {step};
  while (!pending.empty()) {
    const PlannedStep& later = plan.steps[pending.back()];
    pending.pop_back();
    std::vector<size_t> earlier = later.awaited;
    for (const size_t hop : later.inputs) earlier.push_back(plan.hops[hop].from);
    for (const size_t index : earlier) {
      if (!before[index]) pending.push_back(index);
      before[index] = true;
    }
  }
  return before;
}

void RunSiblings::record_end(int copy, const Progress& progress, const Conventions& conventions) {
  const PlannedStep& step = run_.plan.steps[step_];
  EndedStep ended{step.step->name, progress.type, progress.counts,
                  static_cast<int64_t>(progress.seconds * 1000)};
  if (conventions.kettle) {
    ended.counts.written *= queues_per_row(run_.plan, step);
    if (!step.type->kettle.empty()) ended.type = split(step.type->kettle, "|").front();
  }
  const std::scoped_lock lock(run_.ended.mutex);
  run_.ended.steps[{step_, copy}] = std::move(ended);
  run_.ended.changed.notify_all();
}

int RunSiblings::copies(std::string_view step) const {
  const std::vector<size_t> named = steps_named(run_.plan, run_.plan.steps[step_], step);
  return named.empty() ? 0 : run_.plan.steps[named.back()].copies;
}

RunSiblings::Copies RunSiblings::copies_meant(std::string_view step, int copy) const {
  const std::vector<size_t> named = steps_named(run_.plan, run_.plan.steps[step_], step);
  Copies meant;
  for (const size_t index : std::span(named).first(named.size() - 1)) {
    for (int each = 0; each < run_.plan.steps[index].copies; ++each)
      meant.emplace_back(index, each);
  }
  meant.emplace_back(named.back(), copy);
  return meant;
}

bool RunSiblings::have_ended(const Copies& copies) const {
  return std::ranges::all_of(copies,
                             [&](const auto& each) { return run_.ended.steps.contains(each); });
}

bool RunSiblings::has_ended(std::string_view step, int copy) const {
  const Copies meant = copies_meant(step, copy);
  const std::scoped_lock lock(run_.ended.mutex);
  return have_ended(meant);
}

EndedStep RunSiblings::wait_for(std::string_view step, int copy, const std::stop_token& stop) {
  const Copies meant = copies_meant(step, copy);
  std::unique_lock lock(run_.ended.mutex);
  run_.ended.changed.wait(lock, stop, [&] { return have_ended(meant); });
  throw_if_stopped(stop);
  return run_.ended.steps.at(meant.back());
}

bool RunSiblings::follows(bool (*is_meant)(const StepType&)) const {
  const std::vector<bool> before = steps_before(run_.plan, step_);
  for (size_t index = 0; index < before.size(); ++index) {
    if (before[index] && is_meant(*run_.plan.steps[index].type)) return true;
  }
  return false;
}

bool RunSiblings::reveal() {
  if (run_.launch.purpose != Purpose::Run || run_.stop_main.stop_requested()) return false;
  run_.main_files.reveal();
  run_.surviving_files.reveal();
  return true;
}

void RunSiblings::reveal_files() {
  if (run_.plan.steps[step_].outputs.empty()) return;
  if (!follows([](const StepType& type) { return type.side_effects; }) || !reveal()) return;
  const std::vector<bool> before = steps_before(run_.plan, step_);
  send_held_writes(run_, [&](size_t step) { return before[step]; });
}

bool RunSiblings::await_files() {
  if (sees_files_) return *sees_files_;
  sees_files_ = false;
  if (run_.launch.purpose != Purpose::Run || !follows(may_stage_files)) return false;
  const bool survives = run_.plan.steps[step_].survives_failure;
  inbox_.wait_for_end((survives ? run_.stop_survivors : run_.stop_main).get_token());
  sees_files_ = reveal();
  return *sees_files_;
}

}  // namespace decant
