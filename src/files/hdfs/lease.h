#pragma once

#include <set>

#include "files/hdfs/client.h"

namespace decant::files::hdfs {

/// Locks on a cluster, made of the NameNode's atomic acts and its clock alone.
///
/// A lock is a folder. A contender makes an empty folder in it, its ticket, and holds the lock if
/// it then sees no other live one. A holder swaps its ticket for a new one every few seconds. A
/// ticket is dead when it is a minute old, or names a process of this machine that has ended.
/// Whoever finds one deletes it, and so its holder, should it wake, learns that it has lost the
/// lock.
class Leases {
 public:
  /// Null when another holds it. A reader that may not write holds nothing: it only sees that no
  /// writer does.
  std::unique_ptr<Lock::Claim> try_take(Client& client, const std::string& path, Lock::Kind kind,
                                        const Blame& blame);

  /// Throws "lock_lost" unless this process holds all its locks, and will for a good while yet.
  /// Call it before each change that a lock may guard.
  void require_held();
  /// The same, by asking the NameNode.
  void confirm_held();

 private:
  class Lease;
  class Holder;

  std::vector<std::shared_ptr<Lease>> held();

  std::mutex mutex_;
  std::set<std::shared_ptr<Lease>> held_;
};

}  // namespace decant::files::hdfs
