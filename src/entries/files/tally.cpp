#include "entries/files/tally.h"

#include <algorithm>

#include "base/cancellation.h"

namespace decant {
namespace {

using When = SuccessRule::When;

constexpr int64_t kDefaultLimit = 10;
constexpr Choice kRules[] = {{When::NoErrors, "no_errors", "success_if_no_errors"},
                             {When::AtLeast, "at_least", "success_when_at_least"},
                             {When::FewErrors, "few_errors", "success_if_errors_less"}};

}  // namespace

void declare_success_rule(SuccessRule& rule, std::string_view limit_tag, Options& options) {
  options.choice(rule.when, "success_when", kRules)
      .xml("success_condition")
      .help("Nothing failed; at least `limit` were done; or at most `limit` failed.");
  options.text(rule.limit, "limit").xml(limit_tag).help("For `success_when`; 10 when it is empty.");
}

Tally::Tally(const SuccessRule& rule, const Scope& scope) : scope_(scope), when_(rule.when) {
  if (when_ == When::NoErrors) {
    patience_ = 1;
    return;
  }
  limit_ = scope.resolve_integer(rule.limit, kDefaultLimit, "the limit");
  // Kettle gives up at the limit and may still succeed, with files left that it never tried.
  if (when_ == When::FewErrors) patience_ = std::max<int64_t>(limit_, 0) + 1;
}

void Tally::attempt(const std::function<void()>& task) {
  throw_if_stopped(scope_.stop());
  if (patience_ && std::ssize(errors_) >= *patience_) return;
  try {
    task();
  } catch (Error& error) {
    errors_.push_back(error.step(scope_.name()));
  }
}

void Tally::conclude(Result& result) {
  result.errors = std::ssize(errors_);
  result.success = when_ == When::AtLeast ? done_ >= limit_ : result.errors <= limit_;
  for (const Error& error : errors_) {
    if (!result.success && &error == &errors_.back()) throw Error(error);
    scope_.log().report(error.diagnostic());
  }
  if (!result.success) scope_.log().basic(message("Only {} of {} were done", done_, limit_));
}

}  // namespace decant
