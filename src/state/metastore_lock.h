#pragma once

#include "db/database.h"
#include "files/descriptor.h"

namespace decant::state {

/// A named lock among all who use one metastore. It dies with its process: it is a lock of the
/// server's session or, for SQLite, of a byte in a file beside the database.
class MetastoreLock {
 public:
  /// It is not held yet. The database must outlive it.
  MetastoreLock(db::Database& database, const std::string& name);
  MetastoreLock(const MetastoreLock&) = delete;
  MetastoreLock& operator=(const MetastoreLock&) = delete;
  ~MetastoreLock();

  /// False if another holds it.
  bool try_to_take();
  /// Waits for it. A stop throws Cancelled.
  void take(const std::stop_token& stop);

 private:
  bool ask(const std::string& call);

  db::Database& database_;
  uint64_t number_;
  files::Descriptor file_;
  bool held_ = false;
};

}  // namespace decant::state
