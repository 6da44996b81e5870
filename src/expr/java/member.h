#pragma once

#include "expr/java/expression.h"

namespace decant::expr::java {

/// What a member is called with. The object, if it has one, is first.
struct Arguments {
  std::span<Datum> data;
  const Machine& machine;

  size_t size() const { return data.size(); }
  const Datum& operator[](size_t index) const { return data[index]; }
  const std::string& text(size_t index) const { return data[index].text; }
  int64_t integer(size_t index) const { return data[index].integer; }
  double real(size_t index) const { return data[index].real; }
  const Decimal& decimal(size_t index) const { return *data[index].decimal; }
  /// An optional argument's text.
  std::string text_or(size_t index, const std::string& otherwise) const {
    return index < size() ? text(index) : otherwise;
  }
};

/// A method, a constructor (whose name is "new") or a field.
struct Member {
  /// As in "static Math.abs(int) int" or "static Math.PI double"; overloads that share the code
  /// have "|" between them. A null argument throws, except for an `Object` or a `String?`. A
  /// `regex`, `datemask` or `numbermask` is a String that is checked where it is a literal. A class
  /// named "Number" stands for the boxed numbers and BigDecimal, and `Object...` for any further
  /// arguments.
  std::string_view signatures;
  Datum (*call)(const Arguments&);
};

std::span<const Member> string_members();
std::span<const Member> number_members();
std::span<const Member> decimal_members();
std::span<const Member> date_members();
std::span<const Member> library_members();

/// `String.format`, with a locale first or not.
Datum formatted(const Arguments& in);

struct MemberUse {
  /// The class, for a static member. Otherwise the object is the first argument.
  std::string_view owner;
  std::string_view name;
  bool is_field = false;
  std::vector<Expression> arguments;
};

/// Picks the overload as Java does. Throws "unknown_function". The machine must outlive the result.
Expression use_member(MemberUse use, const Machine& machine);

}  // namespace decant::expr::java
