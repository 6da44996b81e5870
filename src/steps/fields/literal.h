#pragma once

#include <optional>

#include "options/field_options.h"
#include "sdk/scope.h"
#include "values/value.h"

// Fields whose values are written in the step itself.

namespace decant {

struct LiteralField {
  std::string name;
  TypeOrNone type = TypeOrNone::String;
  Format format;
  bool empty_string = false;
  /// Nothing is NULL.
  std::optional<std::string> value;
};

/// All but the value, for a step that keeps its values elsewhere.
void declare_literal_field(LiteralField& literal, Options& options);
void declare_literal_with_value(LiteralField& literal, Options& options);

/// The field that it describes. Without a type it is a String.
Field field_of(const LiteralField& literal, const Scope& scope);
/// Throws unless it has a type.
void require_type(const LiteralField& literal);
/// Its value read as `field` says. Only YAML's behaviour resolves variables in it.
Value value_of(const LiteralField& literal, const Field& field, const Scope& scope);

/// Reads text as Java does without a pattern: by `Long.parseLong`, `new BigDecimal` and so on.
/// Throws "bad_value".
Value parse_java_literal(std::string_view text, Type type, const Conventions& conventions);

}  // namespace decant
