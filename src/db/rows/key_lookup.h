#pragma once

#include <functional>

#include "db/rows/row_statements.h"

namespace decant::db {

/// The first row of a table that each of some input rows matches.
struct Matches {
  Batch rows;
  /// For each input row, its match among `rows`, or kNoRow.
  Rows places;
  /// For each input row, whether it has a second match. Only where that was asked.
  std::vector<bool> several;
};

/// Asks the server for the row that an input row's keys find, so that it does the comparing.
class KeyLookup {
 public:
  /// `columns` and `order_by` are SQL. With no columns it only tells whether a row is there.
  KeyLookup(Database& database, const Table& table, KeyMatch match,
            const std::vector<std::string>& columns, const std::string& order_by,
            bool tells_several, Conventions conventions);

  const KeyMatch& match() const { return match_; }
  const SchemaPtr& fields() const { return fields_; }
  /// `parameters` are the match's. It fails as `query_each` does.
  Matches find(const Batch& parameters);

 private:
  KeyMatch match_;
  uint64_t most_rows_;
  Conventions conventions_;
  Replanned statement_;
  SchemaPtr fields_;
};

/// Gives each row of a batch, in turn, what it would find once the earlier rows are written. It
/// looks them all up at the start, and again only those that a write may have affected.
class LookAhead {
 public:
  struct Found {
    const Batch* rows = nullptr;  ///< Null for no match. It lasts until the next `find`.
    size_t row = 0;
  };

  /// `groups` are those of KeyGroups. `write` must carry out all the writes that were put off.
  LookAhead(KeyLookup& lookup, const Batch& input, Rows groups, std::function<void()> write);

  Found find(size_t row);
  /// For a row that is written without a lookup: carries out its group's earlier writes.
  void wait_for_group(size_t row);
  /// Notes that this row changes the table, now or later.
  void will_write(size_t row);

 private:
  struct Answer {
    std::shared_ptr<const Batch> rows;
    size_t place = kNoRow;
    /// How many writes its group had when it was looked up; kNoRow before that.
    size_t writes = kNoRow;
  };

  size_t writes_of(size_t row) const { return groups_[row] == kNoRow ? 0 : writes_[groups_[row]]; }
  bool is_stale(size_t row) const { return answers_[keys_[row]].writes != writes_of(row); }
  void write_now();
  void look_up_from(size_t first);

  KeyLookup& lookup_;
  Batch parameters_;
  Rows groups_;
  std::function<void()> write_;
  /// Rows with the very same parameters share an answer.
  Rows keys_;
  std::vector<Answer> answers_;
  std::vector<size_t> writes_;
  /// For each group, the round in which it last put off a write. A round ends when all are done.
  std::vector<size_t> put_off_in_;
  size_t round_ = 1;
  bool has_looked_ = false;
};

}  // namespace decant::db
