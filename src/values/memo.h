#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace decant {

/// Keeps what is costly to load from ICU, by name. Any thread may use it.
template <typename T>
class Memo {
 public:
  /// Calls `load` the first time that a name is asked for. The result stays where it is.
  template <typename Load>
  const T& get(std::string_view name, Load load) {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(name);
    if (found != values_.end()) return found->second;
    return values_.emplace(name, load()).first->second;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, T, std::less<>> values_;
};

}  // namespace decant
