#pragma once

#include "sdk/entry.h"

namespace decant {

/// When an entry that handles many files has succeeded.
struct SuccessRule {
  enum class When { NoErrors, AtLeast, FewErrors };
  When when = When::NoErrors;
  Text limit;
};
void declare_success_rule(SuccessRule& rule, std::string_view limit_tag, Options& options);

/// Counts what an entry has done and what failed, and goes on for as long as its rule allows.
class Tally {
 public:
  /// Tries everything, and succeeds when nothing failed.
  explicit Tally(const Scope& scope) : scope_(scope) {}
  /// Skips what is left once the rule is broken.
  Tally(const SuccessRule& rule, const Scope& scope);

  /// An Error that the task throws is counted.
  void attempt(const std::function<void()>& task);
  void count_done() { ++done_; }
  int64_t done() const { return done_; }

  /// Logs the errors and sets the result. When they are what failed it, it throws the last.
  void conclude(Result& result);

 private:
  const Scope& scope_;
  SuccessRule::When when_ = SuccessRule::When::NoErrors;
  int64_t limit_ = 0;
  /// No task is tried after this many errors.
  std::optional<int64_t> patience_;
  int64_t done_ = 0;
  std::vector<Error> errors_;
};

}  // namespace decant
