#pragma once

#include "db/rows/row_upsert.h"
#include "db/rows/staged_rows.h"

namespace decant::db {

/// Does what RowUpsert does to each row of a batch, in a few statements for all of them.
///
/// Rows whose keys differ cannot affect each other, so it works in rounds: the first row of every
/// key, then the second, and so on. The server says which keys are equal.
class BatchUpsert {
 public:
  /// With fewer rows than this, RowUpsert is quicker.
  static constexpr size_t kFewestRows = 32;

  /// Why this could give another result than RowUpsert; empty when it could not.
  static std::string why_not(Database& database, const UpsertShape& shape);

  /// The shape and `by_row` must outlive this.
  BatchUpsert(Database& database, const UpsertShape& shape, RowUpsert& by_row);

  /// Any Error means that it must be undone, and the batch be done row by row. Its code is
  /// "doubtful_keys" where that is due to the keys of this batch. The batch may not be lazy.
  UpsertCounts apply(const Batch& input);
  /// Call this after a failure.
  void forget_loaders();

 private:
  /// What the table holds for a row's key. With Mixed, some matches differ and some do not.
  enum class Found : char { Nothing, Same, Different, Mixed };

  /// For each staged row, how many earlier ones have its key.
  std::vector<size_t> count_repeats(const Batch& input);
  std::string join_condition(const Batch& input) const;
  void look_up(const Batch& input, const std::string& on, std::vector<Found>& found);
  void update(const Batch& input, const std::string& on, const Rows& rows);
  void insert(const Batch& input, const Rows& rows);

  Database* database_;
  const UpsertShape* shape_;
  RowUpsert* by_row_;
  StagedRows keys_;
  StagedRows changes_;
  std::unique_ptr<Loader> loader_;
};

}  // namespace decant::db
