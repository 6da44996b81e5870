#pragma once

#include <functional>

#include "state/horizon.h"
#include "state/position.h"

namespace decant::state {

using Receiver = std::function<void(const Batch&)>;

/// What an incremental read reads.
struct IncrementalSource {
  db::Address address;
  Conventions conventions;
  /// A query that is fit to be a subquery, and its fields.
  std::string select;
  SchemaPtr fields;
  /// Nothing where the rows are not those of one table.
  std::optional<db::TableName> table;
  /// The filter or the query. With another one, a stored position says nothing.
  std::string selection;
  std::string cursor;
  bool cursor_may_be_null = true;
  /// Empty where rows have none. `keys_are_unique` if the source guarantees it.
  std::vector<std::string> keys;
  bool keys_are_unique = false;
  /// A row is delivered again when it has changed. Otherwise each is delivered once.
  bool merges = false;
  /// In seconds. Without one, a default applies where the source cannot prove a value settled.
  std::optional<int64_t> lookback;
  /// If set, it reads the rows that meet a condition, which may be empty, in place of `select`.
  std::function<void(db::Database&, const std::string& condition, const Receiver&)> read_where;
  /// Rows from this value on are left for a later run, unless they are settled.
  std::optional<Mark> waits_from;
};

/// One run's read of the rows that earlier runs have not delivered. Call `find_top`,
/// `find_horizon`, `settle` and `read` in this order, and take any snapshot only after `settle`.
class IncrementalRead {
 public:
  /// `last_value` applies where the position is empty or was made for another cursor or filter.
  /// The latter throws without one, and for an append with the one that the last run had too.
  IncrementalRead(IncrementalSource source, std::string_view position, std::string_view last_value);

  /// Moved to a value that is meant now, whatever the position was made with.
  static IncrementalRead rewound(IncrementalSource source, std::string_view position,
                                 std::string_view value);

  /// Throws "values_went_back" if the source seems to have been filled anew. Returns whether there
  /// is a new greatest value, for which it pays to wait for open transactions.
  bool find_top(db::Database& database);
  void settle(db::Database& database, const Horizon& horizon);
  void read(db::Database& database, const Receiver& deliver);

  /// Forgets what was delivered above a value, or with "start" everything.
  void rewind(std::string_view value);

  const Cursor& cursor() const { return cursor_; }
  /// To commit together with the delivered rows.
  const Position& position() const { return position_; }
  std::string text_of(const std::optional<Mark>& mark) const;
  /// One line on what this read can promise about rows that commit late.
  const std::string& guarantee() const { return guarantee_; }

 private:
  std::string rows_where(std::string_view selected, const std::string& condition) const;
  void read_where(db::Database& database, const std::string& condition,
                  const Receiver& receive) const;
  std::vector<uint64_t> read_newest(db::Database& database, Mark clock);
  bool has_rows_just_after(db::Database& database, Mark clock) const;
  void note_deleted_top(const std::vector<uint64_t>& newest);
  bool has_proof(db::Database& database, const Horizon& horizon) const;
  std::optional<Mark> find_margin(db::Database& database) const;
  std::optional<Mark> settled_by(const Sighting& sighting, const Horizon& horizon) const;
  void explain(const Horizon& horizon, bool is_proven, bool is_held);

  IncrementalSource source_;
  Cursor cursor_;
  Position position_;
  /// Where the last run left off; `settle` moves the position's own value on.
  std::optional<Mark> settled_before_;
  /// Set where the source's newest rows were deleted, so that reading starts from this lower value.
  std::optional<Mark> lowered_to_;
  std::optional<Mark> top_;
  /// Nothing where open transactions alone decide.
  std::optional<int64_t> lookback_;
  /// During the lookback, an integer settles no further than this.
  std::optional<Mark> margin_;
  std::string guarantee_;
};

}  // namespace decant::state
