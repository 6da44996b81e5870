#pragma once

#include "sdk/step.h"

namespace decant {

/// Where a filter sends the rows that meet its condition, and the others.
struct TwoWays {
  std::string then;
  std::string otherwise;
};

void declare_two_ways(TwoWays& values, Options& options);

/// Gives 1 for each row that meets a condition, and 0 for the others.
using RowTest = std::function<std::vector<uint8_t>(const Batch&)>;

Bound route_two_ways(const TwoWays& options, const RowTest& test, const BindContext& context);

}  // namespace decant
