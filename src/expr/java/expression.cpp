#include "expr/java/expression.h"

#include <algorithm>
#include <cmath>

namespace decant::expr::java {
namespace {

/// Each operator of a chain such as a + b + c is a level.
constexpr int kDeepestTree = 2000;

constexpr JavaType kBoolean{Kind::Boolean};

Expression unknown(JavaType type = {Kind::Unknown}) { return {type}; }

Error cannot_apply(std::string_view symbol, const Expression& left, const Expression& right) {
  return {"bad_expression", "{} cannot be applied to {} and {}", symbol, left.type.name(),
          right.type.name()};
}

Kind promoted(Kind left, Kind right = Kind::Int) { return std::max({left, right, Kind::Int}); }

bool is_instance(Kind kind, Kind of) {
  return kind == of || of == Kind::Object || (kind == Kind::Timestamp && of == Kind::Date);
}

template <typename Operation>
Expression combined(JavaType type, Expression left, Expression right, const Operation& operation) {
  const int depth = std::max(left.depth, right.depth);
  return above(depth, type,
               [left = std::move(left.evaluate), right = std::move(right.evaluate),
                operation](const Row& row) {
                 Datum result = left(row);
                 operation(result, right(row));
                 return result;
               });
}

/// Overflow wraps around, as in Java.
int64_t calculate(char symbol, int64_t left, int64_t right) {
  const auto one = static_cast<uint64_t>(left);
  const auto two = static_cast<uint64_t>(right);
  if (symbol == '+') return static_cast<int64_t>(one + two);
  if (symbol == '-') return static_cast<int64_t>(one - two);
  if (symbol == '*') return static_cast<int64_t>(one * two);
  if (symbol == '&') return left & right;
  if (symbol == '|') return left | right;
  if (symbol == '^') return left ^ right;
  if (right == 0) throw thrown("ArithmeticException", "division by zero");
  if (right == -1) return symbol == '/' ? static_cast<int64_t>(0 - one) : 0;
  return symbol == '/' ? left / right : left % right;
}

double calculate(char symbol, double left, double right) {
  if (symbol == '+') return left + right;
  if (symbol == '-') return left - right;
  if (symbol == '*') return left * right;
  return symbol == '/' ? left / right : std::fmod(left, right);
}

Expression arithmetic(char symbol, Kind kind, Expression left, Expression right) {
  return combined({kind}, as_primitive(std::move(left), kind), as_primitive(std::move(right), kind),
                  [=](Datum& one, const Datum& two) {
                    if (kind <= Kind::Long) {
                      one.integer = calculate(symbol, one.integer, two.integer);
                    } else {
                      one.real = calculate(symbol, one.real, two.real);
                    }
                    if (kind == Kind::Int) one.integer = static_cast<int32_t>(one.integer);
                    if (kind == Kind::Float) one.real = static_cast<float>(one.real);
                  });
}

Expression shift(std::string_view symbol, Expression left, Expression right) {
  const Kind kind = promoted(left.type.kind);
  const uint64_t mask = kind == Kind::Int ? UINT32_MAX : UINT64_MAX;
  return combined(
      {kind}, as_primitive(std::move(left), kind), as_primitive(std::move(right), Kind::Long),
      [=, leftwards = symbol == "<<", with_sign = symbol == ">>"](Datum& one, const Datum& two) {
        const int64_t places = two.integer & (kind == Kind::Int ? 31 : 63);
        const uint64_t bits = static_cast<uint64_t>(one.integer) & mask;
        one.integer = with_sign ? one.integer >> places
                                : static_cast<int64_t>(leftwards ? bits << places : bits >> places);
        if (kind == Kind::Int) one.integer = static_cast<int32_t>(one.integer);
      });
}

Expression comparison(std::string_view symbol, Kind kind, Expression left, Expression right) {
  const bool differs = symbol == "!=";
  const bool if_less = symbol[0] == '<' || differs;
  const bool if_greater = symbol[0] == '>' || differs;
  const bool if_equal = symbol.size() == 2 && !differs;
  return combined(kBoolean, as_primitive(std::move(left), kind),
                  as_primitive(std::move(right), kind), [=](Datum& one, const Datum& two) {
                    const std::partial_ordering order =
                        kind <= Kind::Long ? one.integer <=> two.integer : one.real <=> two.real;
                    const bool is_unordered = order == std::partial_ordering::unordered;
                    one.integer = (order < 0 && if_less) || (order > 0 && if_greater) ||
                                          (order == 0 && if_equal) || (is_unordered && differs)
                                      ? 1
                                      : 0;
                    one.kind = Kind::Boolean;
                    one.real = 0;
                  });
}

/// A string from a row is never the same object as another. Other objects compare by value.
Expression sameness(bool wanted, Expression left, Expression right, bool identity) {
  const bool never = identity && left.type.kind == Kind::String && !(left.value && right.value);
  return combined(kBoolean, std::move(left), std::move(right), [=](Datum& one, const Datum& two) {
    one = Datum::of_boolean((equals(one, two) && (one.is_null() || !never)) == wanted);
  });
}

Expression shortcut(bool decisive, Expression left, Expression right) {
  const int depth = std::max(left.depth, right.depth);
  return above(depth, kBoolean,
               [decisive, left = as_primitive(std::move(left), Kind::Boolean).evaluate,
                right = as_primitive(std::move(right), Kind::Boolean).evaluate](const Row& row) {
                 return (left(row).integer != 0) == decisive ? Datum::of_boolean(decisive)
                                                             : right(row);
               });
}

Expression concatenation(Expression left, Expression right, const Machine& machine) {
  return combined({Kind::String}, std::move(left), std::move(right),
                  [&machine](Datum& one, const Datum& two) {
                    if (one.kind != Kind::String) one = Datum::of_text(to_text(one, machine));
                    one.text += two.kind == Kind::String ? two.text : to_text(two, machine);
                  });
}

JavaType common_type(const Expression& then, const Expression& otherwise) {
  const auto [low, high] = std::minmax(then.type.kind, otherwise.type.kind);
  if (then.type == otherwise.type) return then.type;
  if (low == high) return {low};
  if (low == Kind::Null) return {high, high <= Kind::Double};
  if (is_arithmetic(low) && is_arithmetic(high)) {
    const bool has_int_literal = (then.value && then.type.kind == Kind::Int) ||
                                 (otherwise.value && otherwise.type.kind == Kind::Int);
    return {low == Kind::Char && has_int_literal ? low : promoted(low, high)};
  }
  return {is_instance(high, low) ? low : Kind::Object};
}

}  // namespace

Expression literal(Datum value) {
  return {.type = {value.kind}, .evaluate = [value](const Row&) { return value; }, .value = value};
}

Expression above(int depth, JavaType type, std::function<Datum(const Row&)> evaluate) {
  if (depth >= kDeepestTree)
    throw Error("bad_expression", "the expression has more than {} operations in a row",
                with_commas(kDeepestTree));
  return {.type = type, .evaluate = std::move(evaluate), .depth = depth + 1};
}

Expression as_primitive(Expression operand, Kind kind) {
  const Kind from = operand.type.kind;
  if (operand.is_unknown()) return unknown({kind});
  if (from != kind && !(is_arithmetic(from) && is_arithmetic(kind))) {
    throw Error("bad_expression", "{} cannot be converted to {}", operand.type.name(),
                JavaType{kind}.name());
  }
  if (operand.type == JavaType{kind}) return operand;
  if (operand.value) return literal(cast_number(*operand.value, kind));
  return above(operand.depth, {kind},
               [kind, name = operand.name, evaluate = std::move(operand.evaluate)](const Row& row) {
                 Datum datum = evaluate(row);
                 if (datum.is_null()) throw null_pointer(name);
                 if (datum.kind != kind) datum = cast_number(datum, kind);
                 return datum;
               });
}

Expression cast(JavaType type, Expression operand) {
  if (operand.is_unknown()) return unknown(type);
  if (type.is_primitive()) return as_primitive(std::move(operand), type.kind);
  const Kind from = operand.type.kind;
  if (from != Kind::Null && !is_instance(from, type.kind) && !is_instance(type.kind, from)) {
    throw Error("bad_expression", "{} cannot be cast to {}", operand.type.name(), type.name());
  }
  return above(operand.depth, type, [type, evaluate = std::move(operand.evaluate)](const Row& row) {
    Datum datum = evaluate(row);
    if (datum.is_null() || is_instance(datum.kind, type.kind)) return datum;
    throw thrown("ClassCastException",
                 message("a {} is not a {}", JavaType{datum.kind, true}.name(), type.name()));
  });
}

Expression instance_test(Expression operand, JavaType type) {
  return above(operand.depth, kBoolean,
               [type, evaluate = std::move(operand.evaluate)](const Row& row) {
                 const Datum datum = evaluate(row);
                 return Datum::of_boolean(!datum.is_null() && is_instance(datum.kind, type.kind));
               });
}

Expression unary(char symbol, Expression operand) {
  if (symbol == '!')
    return arithmetic('^', Kind::Boolean, std::move(operand), literal(Datum::of_boolean(true)));
  if (operand.is_unknown()) return operand;
  const Kind kind = promoted(operand.type.kind);
  if (!is_arithmetic(operand.type.kind) || (symbol == '~' && !is_integral(kind))) {
    throw Error("bad_expression", "{} cannot be applied to {}", symbol, operand.type.name());
  }
  if (symbol == '+') return as_primitive(std::move(operand), kind);
  return arithmetic(symbol == '-' ? '*' : '^', kind, std::move(operand),
                    literal(Datum::of_int(-1)));
}

Expression binary(std::string_view symbol, Expression left, Expression right, bool identity,
                  const Machine& machine) {
  const Kind one = left.type.kind;
  const Kind two = right.type.kind;
  if (symbol == "&&" || symbol == "||")
    return shortcut(symbol == "||", std::move(left), std::move(right));
  if (symbol == "+" && (one == Kind::String || two == Kind::String))
    return concatenation(std::move(left), std::move(right), machine);
  if (left.is_unknown() || right.is_unknown()) return unknown();
  const bool numbers = is_arithmetic(one) && is_arithmetic(two);
  const bool booleans = one == Kind::Boolean && two == Kind::Boolean;
  const Kind kind = booleans ? Kind::Boolean : promoted(one, two);
  if (symbol == "==" || symbol == "!=") {
    const bool has_primitive = left.type.is_primitive() || right.type.is_primitive();
    if (has_primitive && (numbers || booleans))
      return comparison(symbol, kind, std::move(left), std::move(right));
    const bool related =
        one == Kind::Null || two == Kind::Null || is_instance(one, two) || is_instance(two, one);
    if (related) return sameness(symbol == "==", std::move(left), std::move(right), identity);
  } else if (symbol.starts_with("<<") || symbol.starts_with(">>")) {
    if (numbers && is_integral(kind)) return shift(symbol, std::move(left), std::move(right));
  } else if (symbol[0] == '<' || symbol[0] == '>') {
    if (numbers) return comparison(symbol, kind, std::move(left), std::move(right));
  } else if (symbol == "&" || symbol == "|" || symbol == "^"
                 ? booleans || (numbers && is_integral(kind))
                 : numbers) {
    return arithmetic(symbol[0], kind, std::move(left), std::move(right));
  }
  throw cannot_apply(symbol, left, right);
}

Expression conditional(Expression condition, Expression then, Expression otherwise) {
  condition = as_primitive(std::move(condition), Kind::Boolean);
  if (then.is_unknown() || otherwise.is_unknown()) return unknown();
  const JavaType type = common_type(then, otherwise);
  if (type.is_primitive()) {
    then = as_primitive(std::move(then), type.kind);
    otherwise = as_primitive(std::move(otherwise), type.kind);
  }
  const int depth = std::max({condition.depth, then.depth, otherwise.depth});
  return above(depth, type,
               [test = std::move(condition.evaluate), then = std::move(then.evaluate),
                otherwise = std::move(otherwise.evaluate)](const Row& row) {
                 return test(row).integer != 0 ? then(row) : otherwise(row);
               });
}

Expression element(Expression array, Expression index) {
  if (array.is_unknown()) return array;
  const bool bytes = array.type.kind == Kind::Bytes;
  if (!bytes && array.type.kind != Kind::Strings)
    throw Error("bad_expression", "{} is not an array", array.type.name());
  const std::string name = array.name;
  return combined({bytes ? Kind::Byte : Kind::String}, std::move(array),
                  as_primitive(std::move(index), Kind::Int), [=](Datum& all, const Datum& place) {
                    if (all.is_null()) throw null_pointer(name);
                    const size_t size = bytes ? all.text.size() : all.texts.size();
                    if (place.integer < 0 || static_cast<size_t>(place.integer) >= size) {
                      throw thrown("ArrayIndexOutOfBoundsException",
                                   message("there is no [{}] among {}", place.integer,
                                           counted(size, "element")));
                    }
                    all = bytes ? cast_number(Datum::of_int(all.text[place.integer]), Kind::Byte)
                                : Datum::of_text(all.texts[place.integer]);
                  });
}

}  // namespace decant::expr::java
