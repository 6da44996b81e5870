#pragma once

#include "expr/java/expression.h"

namespace decant::expr::java {

/// What an expression is compiled in. The machine must outlive it.
struct Surroundings {
  const Machine& machine;
  /// Whether == on strings asks if they are one object.
  bool identity = true;
  /// The field of exactly this name.
  std::function<std::optional<Expression>(std::string_view)> find_field;
  /// For a name that is neither such a field nor a class.
  std::function<Expression(std::string_view)> other_name;
};

Expression parse(std::string_view source, const Surroundings& surroundings);

}  // namespace decant::expr::java
