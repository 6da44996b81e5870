#pragma once

#include <atomic>
#include <cstddef>

namespace decant {

/// The memory that the sorts and groups of a run may hold together before they spill to disk.
class MemoryBudget {
 public:
  explicit MemoryBudget(size_t bytes) : limit_(bytes) {}
  size_t limit() const { return limit_; }

 private:
  friend class MemoryShare;

  size_t limit_;
  std::atomic<size_t> used_ = 0;
  std::atomic<size_t> shares_ = 0;
};

/// One holder's part of a budget, given back when it is destroyed.
class MemoryShare {
 public:
  explicit MemoryShare(MemoryBudget& budget) : budget_(budget) { ++budget_.shares_; }
  MemoryShare(const MemoryShare&) = delete;
  MemoryShare& operator=(const MemoryShare&) = delete;
  ~MemoryShare() {
    hold(0);
    --budget_.shares_;
  }

  /// Records how much the holder has in memory now.
  void hold(size_t bytes) {
    budget_.used_ += bytes - held_;
    held_ = bytes;
  }
  size_t held() const { return held_; }

  /// True when the budget is used up and this holder has enough for a spill to be worth it.
  bool should_spill() const {
    return budget_.used_ > budget_.limit_ && held_ >= budget_.limit_ / (4 * budget_.shares_);
  }

 private:
  MemoryBudget& budget_;
  size_t held_ = 0;
};

}  // namespace decant
