#pragma once

#include "sdk/scope.h"
#include "values/conversion.h"

namespace decant {

/// A new field with its type's default format, and this step as its origin. The length applies only
/// with Kettle's behaviour.
inline Field added_field(std::string name, Type type, const Scope& scope, int kettle_length = -1) {
  Field field = make_field(std::move(name), type, scope.conventions());
  if (scope.conventions().kettle) field.format.length = kettle_length;
  field.origin = scope.name();
  return field;
}

}  // namespace decant
