#pragma once

#include "values/field.h"

namespace decant {

/// For values that must pass unchanged: no Kettle masks or quirks, and an empty string is not NULL.
inline const Conventions& exact_conventions() {
  static const Conventions conventions{.kettle = false, .empty_is_null = false};
  return conventions;
}

}  // namespace decant
