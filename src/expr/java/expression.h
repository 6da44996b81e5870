#pragma once

#include "expr/java/datum.h"
#include "expr/program.h"

// Java's typing rules. Each function here compiles one kind of expression from its parts, and
// throws "bad_expression" where Java's compiler would refuse it.

namespace decant::expr::java {

struct Expression {
  JavaType type;
  std::function<Datum(const Row&)> evaluate;
  /// How a message names it.
  std::string name = "a value";
  /// Of a literal.
  std::optional<Datum> value;
  int depth = 0;

  bool is_unknown() const { return type.kind == Kind::Unknown; }
};

Expression literal(Datum value);
/// One level above a part of that depth. Throws past the limit, which keeps the stack small.
Expression above(int depth, JavaType type, std::function<Datum(const Row&)> evaluate);

/// Unboxed, so that null throws, and then widened or narrowed.
Expression as_primitive(Expression operand, Kind kind);
Expression cast(JavaType type, Expression operand);
Expression instance_test(Expression operand, JavaType type);
Expression unary(char symbol, Expression operand);
/// With `identity`, == on strings asks what Java's does: whether they are one object.
Expression binary(std::string_view symbol, Expression left, Expression right, bool identity,
                  const Machine& machine);
Expression conditional(Expression condition, Expression then, Expression otherwise);
Expression element(Expression array, Expression index);

}  // namespace decant::expr::java
