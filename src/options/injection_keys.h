#pragma once

#include "options/options.h"

namespace decant {

/// Gives options that are declared already, by their YAML keys, their keys in metadata injection.
inline void name_injection_keys(
    Options& options, std::initializer_list<std::pair<std::string_view, std::string_view>> keys) {
  for (const auto& option : options.all()) {
    for (const auto& [key, injected] : keys) {
      if (option->facts().key == key) option->injected(injected);
    }
  }
}

}  // namespace decant
