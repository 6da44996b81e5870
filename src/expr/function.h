#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "base/variables.h"
#include "values/column.h"

namespace decant::expr {

/// What a function is bound to. It does not outlast the binding.
struct Call {
  std::span<const Field> arguments;
  /// The type that the result will be converted to, where the user chose one.
  std::optional<Type> target;
  const Conventions& conventions;
  const Variables& variables;
  /// Turns a file name from a row into a path on this machine.
  std::function<std::string(std::string_view)> locate;
  /// Otherwise a file that is missing gives NULL, 0 or false.
  bool file_must_exist = true;
};

/// One for each argument, and all of one size.
using Columns = std::span<const Column>;

/// A function bound to the types of its arguments. Any thread may run it. A value that it cannot
/// work on throws.
struct Kernel {
  Type type = Type::String;
  std::function<Column(Columns)> run;
};

/// One of the functions of Kettle's Calculator.
struct Function {
  std::string_view name;
  std::string_view kettle;
  /// It takes from `required` to `required + optional` arguments.
  size_t required = 1;
  /// What Kettle converts the result to when the step names no type.
  std::optional<Type> kettle_type;
  Kernel (*bind)(const Call&) = nullptr;
  size_t optional = 0;
};

/// All of them, by family.
std::span<const Function> functions();

}  // namespace decant::expr
