#pragma once

#include <algorithm>
#include <deque>

#include "sdk/element_type.h"

namespace decant {

/// The step types, or the entry types, of this program. They register before `main` starts.
template <typename Kind>
class Registry {
 public:
  static Registry& instance() {
    static Registry registry;
    return registry;
  }

  void add(Kind type) { types_.push_back(std::move(type)); }

  const Kind* find(std::string_view name, Syntax syntax) const {
    for (const Kind& type : types_) {
      if (type.is_called(name, syntax)) return &type;
    }
    return nullptr;
  }

  std::vector<const Kind*> sorted() const {
    std::vector<const Kind*> all;
    all.reserve(types_.size());
    for (const Kind& type : types_) all.push_back(&type);
    std::ranges::sort(all, {}, &Kind::name);
    return all;
  }

 private:
  std::deque<Kind> types_;
};

}  // namespace decant
