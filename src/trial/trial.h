#pragma once

#include "engine/run.h"
#include "trial/tally.h"

namespace decant::trial {

/// How what a transformation would leave in one table or file compares with what is there.
struct Finding {
  /// Such as "table orders" or "file out.csv".
  std::string target;
  /// "row" or "line".
  std::string_view unit;
  /// The columns that were compared.
  std::vector<std::string> columns;
  Differences differences;
  /// A difference that records do not show, or why it could not be compared.
  std::string problem;

  bool agrees() const {
    return problem.empty() && differences.only_ours.count + differences.only_theirs.count == 0;
  }
};

/// Makes the launch a trial, whose findings are appended once its rows have flowed.
void make_trial(Launch& launch, std::vector<Finding>& findings);

/// For a person to read.
std::string describe(const Finding& finding);

}  // namespace decant::trial
