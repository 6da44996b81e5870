#pragma once

#include "spill/spill_file.h"
#include "state/incremental_read.h"
#include "state/ledger.h"

namespace decant::state {

/// Tells which of the rows that a run reads are new, and lists those that the next run will read
/// again.
///
/// Where an append's key may repeat, each row is listed twice: by its key, and whole. A row with a
/// listed key that is not listed whole is then either new or edited, which shows only at the end.
class Delivery {
 public:
  /// `position` has the last run's ledgers and this run's settled value. All must outlive this.
  Delivery(const IncrementalSource& source, const Cursor& cursor, const Position& position,
           std::optional<Mark> settled_before, std::optional<Mark> lowered_to);

  /// The rows that were not delivered before, but for those that are still in doubt.
  Rows sift(const Batch& batch);
  /// After the last `sift`, gives the new ones among those. Throws "repeated_key" if it cannot
  /// tell.
  void resolve_doubts(const Receiver& deliver);
  /// For the rows that the position's digest stands for, before any `sift`. Returns no row.
  Rows recount(const Batch& batch);
  /// Whether those were the rows that it was made of. If so, `sift` passes over them.
  bool digest_holds() const;

  void record_in(Position& position);

 private:
  bool is_read(Mark mark) const;
  bool is_in_digest(Mark mark) const;
  bool must_wait(const std::optional<Mark>& mark) const;
  bool take_known(uint64_t token);
  void keep(const std::optional<Mark>& mark, uint64_t token, uint64_t whole);

  /// For each row of a batch.
  struct Tokens {
    std::vector<uint64_t> now;
    /// As the last run made them.
    std::vector<uint64_t> before;
    /// Zeros unless a key may repeat.
    std::vector<uint64_t> whole;
  };
  Tokens tokens_for(const Batch& batch) const;

  const IncrementalSource& source_;
  const Cursor& cursor_;
  const Position& position_;
  std::optional<Mark> settled_before_;
  std::optional<Mark> lowered_to_;

  Identity identity_;
  /// Of this run's key, and of the last run's.
  bool key_may_repeat_ = false;
  bool key_could_repeat_ = false;
  SpillFile doubtful_;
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
