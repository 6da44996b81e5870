#pragma once

#include "copy/endpoint.h"

namespace decant::copy {

/// Indexes of tables that commit together, parents first.
using Group = std::vector<size_t>;

/// An order of loads that the target's foreign keys allow.
struct LoadOrder {
  /// Each comes after those that it must wait for.
  std::vector<Group> groups;
  /// For each group, the earlier ones that must have ended.
  std::vector<std::vector<size_t>> waits_for;
};

/// A null load is left out. Tables that refer to each other are one group if any is replaced, since
/// children must be emptied before their parents and filled after them.
LoadOrder order_loads(const std::vector<const Load*>& loads, Target& target);

/// Calls `load`, which must not throw, for each group on up to `threads` threads.
void run_in_order(const LoadOrder& order, int threads,
                  const std::function<void(const Group&)>& load);

}  // namespace decant::copy
