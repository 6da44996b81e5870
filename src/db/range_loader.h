#pragma once

#include "db/parameters.h"
#include "db/session.h"

namespace decant::db {

/// Some rows of a batch on their way to a table.
struct Range {
  const Columns& columns;
  size_t first;
  size_t end;

  size_t size() const { return end - first; }
};

/// A loader that finds exactly which rows the server refuses, by trying ever smaller ranges.
class RangeLoader : public Loader {
 public:
  Loaded write(const Batch& batch) override;
  void flush() override {}

 protected:
  /// How to get back to the state before a range that was refused.
  enum class Recovery {
    Savepoints,
    /// Rows go one at a time, and the server undoes a statement that fails.
    SingleRows,
    /// There is none, so the first refusal ends the load.
    None,
  };

  RangeLoader(Session& session, LoadOptions options, const SchemaPtr& fields);

  /// Throws "row_refused" if any row is. With `return_keys`, appends a key for each row.
  virtual void insert(const Range& range, ColumnBuilder& keys) = 0;

  /// `INSERT INTO t (a, b) VALUES `
  std::string insert_prefix() const;
  /// The same, and a question mark for each column.
  std::string insert_with_marks() const;
  /// A refusal by decant itself, of a value that the database cannot hold.
  Error cannot_hold(size_t column, std::string_view what) const;

  LoadOptions options_;
  Parameters parameters_;
  Recovery recovery_ = Recovery::Savepoints;
  /// The rows of earlier batches.
  int64_t given_ = 0;

 private:
  Loaded write_in_transaction(const Batch& batch);
  std::optional<Error> attempt(const Range& range, ColumnBuilder& keys);

  Session& session_;
};

/// Says which of a loader's rows an error is about. They count from 0 here.
Error in_loaded_rows(const Error& error, const TableName& table, int64_t first, int64_t count = 1);

}  // namespace decant::db
