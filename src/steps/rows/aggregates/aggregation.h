#pragma once

#include "steps/rows/aggregates/plan.h"

namespace decant {

/// All the accumulators of a plan, which must outlive it.
class Aggregation {
 public:
  Aggregation(const GroupPlan& plan, const SpillSettings& spill);

  /// Takes rows of the plan's needed fields. Groups are numbered as for an Accumulator.
  void add(const Batch& rows, std::span<const size_t> groups);
  size_t groups() const { return groups_; }
  size_t bytes() const;
  /// A row for each group, and at least `at_least`. It then starts afresh.
  Batch finish(size_t at_least = 0);

 private:
  const GroupPlan& plan_;
  std::vector<AccumulatorPtr> accumulators_;
  size_t groups_ = 0;
};

/// For KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO. A type without a zero, such as Date, keeps its NULLs.
Column with_zero_for_null(const Column& column, const Field& field);

/// A batch of rows whose groups are adjacent, cut before the last group that begins in it.
struct GroupCut {
  /// `starts` are the rows that begin a group, apart from the very first one.
  GroupCut(size_t rows, const Rows& starts);

  Batch head_of(const Batch& batch) const { return batch.slice(0, head_groups.size()); }
  Batch tail_of(const Batch& batch) const {
    return batch.slice(head_groups.size(), tail_groups.size());
  }

  /// Whether group 0, which was open, and all others in the head end here.
  bool ends_groups;
  Rows head_groups;
  /// All 0: the tail is the group that stays open.
  Rows tail_groups;
};

}  // namespace decant
