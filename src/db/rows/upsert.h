#pragma once

#include "base/log.h"
#include "db/rows/batch_upsert.h"

namespace decant::db {

struct UpsertField {
  std::string column;
  size_t field = 0;
  /// Without this it is only written to new rows.
  bool update = true;
};

struct UpsertOptions {
  std::vector<Key> keys;
  std::vector<UpsertField> fields;
  /// `write` returns every row that the server refuses, and does the others. Without this it stops
  /// at the first, and the transaction must be rolled back.
  bool reject_rows = false;
};

struct Upserted {
  Rejections rejections;
  UpsertCounts counts;
};

/// Inserts the rows whose keys a table lacks, and updates those that differ. The result is always
/// that of doing it row by row; it works a batch at a time where that gives the same.
class Upsert {
 public:
  /// It does best with this many rows at a time.
  static constexpr size_t kBestRows = 32'768;

  /// `input` describes the batches. The log is told when and why it goes row by row.
  Upsert(Database& database, const Table& table, const UpsertOptions& options,
         const SchemaPtr& input, const Conventions& conventions, Log log);
  Upsert(const Upsert&) = delete;
  Upsert& operator=(const Upsert&) = delete;

  /// Inside the connection's open transaction.
  Upserted write(const Batch& batch);

 private:
  void consider_batches();
  std::optional<UpsertCounts> write_at_once(const Batch& batch);

  Database& database_;
  UpsertShape shape_;
  bool reject_rows_;
  Log log_;
  RowUpsert by_row_;
  bool considered_ = false;
  bool has_doubted_ = false;
  std::optional<BatchUpsert> by_batch_;
};

}  // namespace decant::db
