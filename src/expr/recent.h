#pragma once

#include <map>
#include <string>
#include <string_view>

namespace decant::expr {

/// What `make` gave for this key on this thread lately, for patterns that rows may supply. Each
/// place that calls it has its own memory. The result lasts until that place calls it again.
template <typename Make>
const auto& recent(std::string_view key, const Make& make) {
  constexpr size_t kMostKept = 256;
  thread_local std::map<std::string, decltype(make()), std::less<>> kept;
  if (const auto found = kept.find(key); found != kept.end()) return found->second;
  if (kept.size() >= kMostKept) kept.clear();
  return kept.emplace(key, make()).first->second;
}

}  // namespace decant::expr
