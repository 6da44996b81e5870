#pragma once

#include "state/incremental_read.h"
#include "state/ledger.h"

namespace decant::state {

/// Tells which of the rows that a run reads are new, and lists those that the next run will read
/// again.
class Delivery {
 public:
  /// `position` has the last run's ledgers and this run's settled value. All must outlive this.
  Delivery(const IncrementalSource& source, const Cursor& cursor, const Position& position,
           std::optional<Mark> settled_before, std::optional<Mark> lowered_to);

  /// The rows that were not delivered before.
  Rows sift(const Batch& batch);
  /// For the rows that the position's digest stands for, before any `sift`. Returns no row.
  Rows recount(const Batch& batch);
  /// Whether those were the rows that it was made of. If so, `sift` passes over them.
  bool digest_holds() const;

  void record_in(Position& position);

 private:
  bool is_read(Mark mark) const;
  bool is_in_digest(Mark mark) const;
  void keep(const std::optional<Mark>& mark, uint64_t token);

  const IncrementalSource& source_;
  const Cursor& cursor_;
  const Position& position_;
  std::optional<Mark> settled_before_;
  std::optional<Mark> lowered_to_;

  Identity identity_;
  Ledger known_;
  Ledger known_nulls_;
  Digest recounted_;

  Ledger unsettled_;
  Ledger nulls_;
  Digest digest_;
  std::optional<Mark> last_;
  uint64_t delivered_ = 0;
};

}  // namespace decant::state
