#pragma once

#include <algorithm>
#include <cstdint>

namespace decant {

/// How many tasks some data is worth.
struct Portions {
  static constexpr size_t kMost = 10'000;

  /// What the user asked for, or 0.
  size_t chosen = 0;
  /// Of the cluster's executors.
  size_t cores = 1;

  size_t count_for(uint64_t bytes) const {
    constexpr uint64_t kLeastBytes = 8 << 20;
    constexpr uint64_t kMostBytes = 128 << 20;
    if (chosen > 0) return chosen;
    // Whole rounds of tasks leave no core idle at the end.
    const uint64_t rounds = bytes / kMostBytes / cores + 1;
    return std::min({rounds * cores, bytes / kLeastBytes + 1, kMost});
  }
};

}  // namespace decant
