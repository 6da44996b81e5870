#pragma once

#include "copy/database/catalog.h"
#include "copy/database/pool.h"

namespace decant::copy {

/// The one transaction of some loads. It keeps other runs from their tables, also from those that
/// are yet to be made, and rolls back unless each load has finished.
class Transaction {
 public:
  /// Waits for any other run that holds one of the tables.
  Transaction(Lease database, const Names& tables);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  db::Database& database() const { return *database_; }
  /// Where DDL would commit, the transaction itself starts only with this, after the DDL.
  void begin();
  /// SQLite shuts readers out from the first page that it writes to the file. This keeps the pages
  /// in memory until `readers_are_done`, for a source that is the same file.
  void spare_readers();
  void readers_are_done();
  /// Commits once it has been called for each table.
  void finish_one();

 private:
  Lease database_;
  size_t unfinished_;
  Names mysql_locks_;
  bool spares_readers_ = false;
};

}  // namespace decant::copy
