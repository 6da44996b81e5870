#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

namespace decant::files {

/// Holds a file against other processes and threads, until it is destroyed or its process dies.
/// The file is made where it is missing, and is never deleted; its folder must be there. On HDFS it
/// is a lease: see hdfs/lease.h.
class Lock {
 public:
  enum class Kind { Exclusive, Shared };

  /// What a volume keeps for as long as the lock is held.
  struct Claim {
    virtual ~Claim() = default;
  };

  /// Waits for its turn, or throws Cancelled. `on_wait` is called once if it has to wait.
  Lock(const std::string& path, const std::stop_token& stop, Kind kind = Kind::Exclusive,
       const std::function<void()>& on_wait = nullptr);
  /// Nothing when another holds it.
  static std::optional<Lock> try_take(const std::string& path, Kind kind = Kind::Exclusive);

 private:
  explicit Lock(std::unique_ptr<Claim> claim) : claim_(std::move(claim)) {}

  std::unique_ptr<Claim> claim_;
};

}  // namespace decant::files
