#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/node.h"
#include "options/options.h"
#include "values/value.h"

namespace decant::expr {

/// A value written into a condition.
struct Constant {
  Type type = Type::String;
  /// Nothing for NULL. A number is plain or has an exponent, a Boolean is "true" or "false", and a
  /// time is ISO 8601 without an offset, in the run's zone.
  std::optional<std::string> text;
  /// For when it meets a field of another type. A Boolean with any mask prints as a word.
  std::string mask;

  Field field(const Conventions& conventions) const;
  Value value(const Conventions& conventions) const;
  bool operator==(const Constant&) const = default;
};

/// A test of a row, as plain data: either one comparison, or parts that are joined from left to
/// right, without precedence.
struct Condition {
  enum class Test {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Matches,
    IsNull,
    IsNotNull,
    In,
    Contains,
    StartsWith,
    EndsWith,
    Like,
    True
  };
  enum class Join { Or, Xor, And };

  Join join = Join::And;  ///< To the parts before it.
  bool negated = false;
  std::vector<Condition> parts;

  Test test = Test::True;
  std::string left;
  /// The right side is this field, or else one constant; for In, any number of them.
  std::string right;
  std::vector<Constant> constants;

  bool has_right_side() const {
    return test != Test::IsNull && test != Test::IsNotNull && test != Test::True;
  }
};

/// How deep conditions may nest.
constexpr int kDeepestCondition = 200;

/// Reads `salary > 3000 and not (name is null)`. Throws "bad_condition".
Condition parse_condition(std::string_view text);
/// A text that `parse_condition` reads back with the same meaning.
std::string to_text(const Condition& condition);

/// Reads Kettle's <condition> element, and fills one.
Condition condition_from_kettle(const Node& element);
void condition_to_kettle(const Condition& condition, Node& element);

/// The items of Kettle's "a;b\;c".
std::vector<std::string> split_kettle_list(std::string_view list);

/// A text in YAML. In Kettle's XML, give it the path of the element that holds <condition>.
CustomOption condition_option(Condition& member);

}  // namespace decant::expr
