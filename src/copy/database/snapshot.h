#pragma once

#include "copy/database/pool.h"

namespace decant::copy {

/// A database as it was at one moment, for any number of readers and threads.
class Snapshot {
 public:
  virtual ~Snapshot() = default;

  /// Null where the database offers none, or where holding one would block the target.
  static std::shared_ptr<Snapshot> take(const std::shared_ptr<Pool>& pool);

  /// A connection in a transaction that sees that moment.
  virtual Lease enter(const std::stop_token& stop) = 0;
  /// By which another process can enter it; empty where none can.
  virtual std::string name() const { return {}; }
};

}  // namespace decant::copy
