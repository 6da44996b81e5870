#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "files/descriptor.h"

namespace decant::files {

/// Holds a file against other processes and threads, until it is destroyed or its process dies.
/// The file is made where it is missing, and is never deleted; its folder must be there.
class Lock {
 public:
  enum class Kind { Exclusive, Shared };

  /// Waits for its turn, or throws Cancelled. `on_wait` is called once if it has to wait.
  Lock(const std::string& path, const std::stop_token& stop, Kind kind = Kind::Exclusive,
       const std::function<void()>& on_wait = nullptr);
  /// Nothing when another holds it.
  static std::optional<Lock> try_take(const std::string& path, Kind kind = Kind::Exclusive);

 private:
  Lock(const std::string& path, Kind kind);
  bool take(const std::string& path, Kind kind) const;

  Descriptor file_;
};

}  // namespace decant::files
