#pragma once

#include "db/rows/field_columns.h"
#include "db/rows/table.h"

namespace decant::db {

/// A temporary table that holds some fields of a batch, so that one statement can join them all to
/// a table. Its columns are `n`, the row's number, and `c0`, `c1`..., each with the type and the
/// collation of the column that its field is for. For PostgreSQL, MySQL and SQLite.
class StagedRows {
 public:
  /// The table must list the columns. It lasts as long as the session, unless this is rolled back.
  StagedRows(Database& database, const Table& table, FieldColumns columns);

  const std::string& name() const { return name_.sql; }
  const FieldColumns& columns() const { return columns_; }
  /// Replaces what it holds by these rows of the input.
  void fill(const Batch& input, const Rows& rows);
  /// Call this after a statement failed.
  void forget_loader() { loader_.reset(); }

 private:
  Database* database_;
  FieldColumns columns_;
  TableName name_;
  SchemaPtr schema_;
  std::unique_ptr<Loader> loader_;
};

}  // namespace decant::db
