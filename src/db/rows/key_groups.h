#pragma once

#include "db/rows/key_match.h"
#include "db/rows/staged_rows.h"

namespace decant::db {

/// Whether the column compares with the field as it does with a stored copy of the field.
bool compares_alike(const Field& column, const Field& field);

/// For each input row a number below their count, the same for rows whose staged keys the server
/// finds equal; kNoRow for one that is not staged. Throws "doubtful_keys" where a column would
/// store a key as another. The input may not be lazy.
Rows number_staged_keys(Database& database, const StagedRows& keys, const Batch& input,
                        const Conventions& conventions);

/// Tells which rows of a batch could find or change the same rows of a table. Rows of different
/// groups cannot, so they may be looked up together, and written in any order.
class KeyGroups {
 public:
  /// What a step does to the rows that its keys find.
  struct Writes {
    /// Null when it inserts none.
    const FieldColumns* inserted = nullptr;
    FieldColumns updated;
  };

  /// Why no such groups can be told; empty when they can.
  static std::string why_not(Database& database, const Table& table, const KeyMatch& match,
                             const Schema& input, const Writes& writes);

  KeyGroups(Database& database, const Table& table, const KeyMatch& match, const Schema& input,
            Conventions conventions);

  /// A number below the count of rows for each, or kNoRow for one whose keys can match nothing.
  Rows of(const Batch& input);
  /// Call this after a statement failed.
  void forget_loader();

 private:
  Database* database_;
  KeyMatch match_;
  FieldColumns keys_;
  Conventions conventions_;
  /// Not needed for integers, which compare alike everywhere.
  std::optional<StagedRows> staged_;
};

}  // namespace decant::db
