#pragma once

#include "db/rows/field_columns.h"
#include "db/rows/key_match.h"

namespace decant::db {

/// A statement for a table that the run may be filling. It is prepared again now and then, because
/// PostgreSQL would keep scanning a table that was empty when it planned the statement.
class Replanned {
 public:
  Replanned(Database& database, std::string sql, SchemaPtr parameters);

  const SchemaPtr& parameters() const { return parameters_; }
  /// The statement, to be run this many times.
  Statement& for_runs(size_t runs);

 private:
  Database* database_;
  std::string sql_;
  SchemaPtr parameters_;
  std::unique_ptr<Statement> statement_;
  size_t runs_ = 0;
};

/// An UPDATE of the rows that each input row finds or, with nothing to set, a DELETE.
class RowChange {
 public:
  RowChange(Database& database, const Table& table, FieldColumns set, KeyMatch match);

  const FieldColumns& set() const { return set_; }
  /// For each row in turn, as `execute_each` does.
  void run(const Batch& input);

 private:
  FieldColumns set_;
  KeyMatch match_;
  Replanned statement_;
};

/// Inserts a few rows by a statement, and many by the server's bulk path.
class RowInsert {
 public:
  RowInsert(Database& database, TableName table, FieldColumns columns);

  const FieldColumns& columns() const { return columns_; }
  void run(const Batch& input);
  /// Returns the keys that the server generated. Use either this or `run`.
  Column run_for_keys(const Batch& input);
  /// Call this after a statement failed.
  void forget_loader() { loader_.reset(); }

 private:
  Column load(const Batch& input, bool return_keys);

  Database* database_;
  TableName table_;
  FieldColumns columns_;
  std::unique_ptr<Statement> statement_;
  std::unique_ptr<Loader> loader_;
};

/// The first value that a query gives, in some type. NULL when it gives no row.
Value first_value(Reader& reader, Type type, const Conventions& conventions);

/// The rows under other fields, converted where a type differs.
Batch as_fields(const Batch& rows, const SchemaPtr& fields, const Conventions& conventions);

}  // namespace decant::db
