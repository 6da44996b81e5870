#pragma once

#include "copy/database/drop_watch.h"
#include "copy/database/table_design.h"

// The ways in which rows that fit get into a table, inside the connection's open transaction.

namespace decant::copy {

/// A table that is ready for rows.
struct Destination {
  /// As the user named it.
  std::string label;
  TablePlace place;
  /// Batches have a column for each, in the type that its fitting gives.
  std::vector<ColumnRoute> routes;
  /// The foreign keys that lead from it.
  std::vector<ForeignKey> foreign_keys;

  SchemaPtr schema() const;
  Names columns() const;
  bool refers_to_itself() const;
  /// The same table with only its key columns.
  Destination keys() const;
};

class RowSink {
 public:
  virtual ~RowSink() = default;
  /// A server's refusal may come from a later call, worded as `db::in_loaded_rows` does.
  virtual void write(const Batch& batch) = 0;
  virtual void finish() = 0;
};

/// By the driver's bulk load. A watch, which may be null, must outlive its sink.
std::unique_ptr<RowSink> direct_sink(db::Database& database, const Destination& table,
                                     DropWatch* watch);

/// Gathers all rows in a temporary table, and moves them at the end with a statement or two, so
/// their order does not matter. A merge refuses two rows with one key. For the well-known products.
std::unique_ptr<RowSink> staged_sink(db::Database& database, const Destination& table, bool merges,
                                     DropWatch* watch);

/// A merge by standard SQL, a row at a time.
std::unique_ptr<RowSink> row_by_row_merge(db::Database& database, const Destination& table);

/// Deletes the rows that have these keys. The destination has only its key columns.
void delete_staged(db::Database& database, const Destination& keys, const Batch& batch);
void delete_row_by_row(db::Database& database, const Destination& keys, const Batch& batch);

}  // namespace decant::copy
