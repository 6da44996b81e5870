#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace decant {

/// Writes to servers that cannot roll back. They wait until every step has finished, and go out
/// just before the databases commit. Steps get it by `share_in_run`; any thread may use it.
class HeldWrites {
 public:
  static constexpr const char* kName = "held writes";

  struct Write {
    std::string step;
    /// For a run that fails once `send` has begun, as for `cannot_undo`.
    std::string what;
    std::function<void()> send;
  };

  void add(Write write) {
    const std::scoped_lock lock(mutex_);
    writes_.push_back(std::move(write));
  }

  /// For the engine, which says whether it has sent each. Other threads wait meanwhile.
  void offer_each(const std::function<bool(const Write&)>& sends) {
    const std::scoped_lock lock(mutex_);
    writes_.remove_if(sends);
  }

 private:
  std::mutex mutex_;
  std::list<Write> writes_;
};

}  // namespace decant
