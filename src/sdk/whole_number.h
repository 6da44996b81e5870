#pragma once

#include "base/text.h"
#include "sdk/scope.h"

namespace decant {

/// An option's whole number, as `Scope::resolve_integer` gives it. Kettle also takes `otherwise`
/// for one that it cannot read.
inline int64_t whole_number(const Text& text, int64_t otherwise, std::string_view what,
                            const Scope& scope) {
  if (!scope.conventions().kettle) return scope.resolve_integer(text, otherwise, what);
  return parse_integer(scope.resolve(text)).value_or(otherwise);
}

}  // namespace decant
