#pragma once

#include <optional>
#include <span>
#include <unordered_set>

#include "script/source.h"
#include "script/tokens.h"

namespace decant::script {

/// What some scripts do with names, as far as their text tells, so that a row costs only what they
/// use. They must outlive this.
class Usage {
 public:
  explicit Usage(std::span<const Source> scripts);

  /// Whether they might read a variable or member of this name.
  bool may_name(std::string_view name) const;
  /// Whether they might read a variable whose name is nowhere in their text.
  bool builds_names() const { return builds_names_; }
  /// Whether "a" would do for this variable wherever they use `new String("a")`.
  bool sees_only_value(std::string_view name) const;
  /// The first argument of each call of a function, unless one is not a plain string.
  std::optional<std::vector<std::string>> first_arguments(std::string_view function) const;

 private:
  std::span<const Source> scripts_;
  std::vector<Tokens> tokens_;
  std::unordered_set<std::string_view> words_;
  /// The variables that are used somewhere in a way that tells an object from its value.
  std::unordered_set<std::string_view> seen_as_objects_;
  bool redefines_function_ = false;
  bool computes_names_ = false;
  bool builds_names_ = false;
  bool loads_files_ = false;
};

}  // namespace decant::script
