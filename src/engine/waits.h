#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "engine/plan.h"
#include "sdk/siblings.h"

namespace decant {

class Inbox;
struct Progress;
struct RunState;

/// Fills each step's `awaited`, and appends an error for a wait that could never end.
void plan_waits(Plan& plan, std::vector<Diagnostic>& problems);

/// Whether each step leads to this one, by hops and waits.
std::vector<bool> steps_before(const Plan& plan, size_t step);

/// The step copies of a run that have ended.
struct EndedCopies {
  std::mutex mutex;
  std::condition_variable_any changed;
  /// By the step's place in the plan, and the copy.
  std::map<std::pair<size_t, int>, EndedStep> steps;
};

/// The other steps, by the names that they have for one step.
class RunSiblings final : public Siblings {
 public:
  RunSiblings(RunState& run, size_t step, Inbox& inbox) : run_(run), step_(step), inbox_(inbox) {}

  void record_end(int copy, const Progress& progress, const Conventions& conventions);

  int copies(std::string_view step) const override;
  bool has_ended(std::string_view step, int copy) const override;
  EndedStep wait_for(std::string_view step, int copy, const std::stop_token& stop) override;
  void reveal_files() override;
  bool await_files() override;

 private:
  using Copies = std::vector<std::pair<size_t, int>>;

  Copies copies_meant(std::string_view step, int copy) const;
  /// The mutex must be held.
  bool have_ended(const Copies& copies) const;
  bool follows(bool (*is_meant)(const StepType&)) const;
  bool reveal();

  RunState& run_;
  size_t step_;
  Inbox& inbox_;
  /// The answer of `await_files`, once it has been asked.
  std::optional<bool> sees_files_;
};

}  // namespace decant
