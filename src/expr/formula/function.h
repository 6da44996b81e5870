#pragma once

#include "expr/formula/item.h"
#include "expr/program.h"

namespace decant::expr::formula {

/// A part of a formula, compiled.
struct Term {
  std::function<Item(const Row&)> evaluate;
  /// What it gives as a rule, for a field whose type the user leaves open.
  Type type = Type::String;
  bool is_field = false;
  /// It gives one of its arguments as that is.
  bool chooses = false;
};

/// A function's arguments, each converted as its signature says.
struct Arguments {
  std::span<Item> items;
  const Rules& rules;

  size_t size() const { return items.size(); }
  const std::string& text(size_t index) const { return items[index].text; }
  const Number& number(size_t index) const { return items[index].number; }
  bool logical(size_t index) const { return items[index].integer != 0; }
  LocalTime local_time(size_t index) const { return {items[index].integer, items[index].nanos}; }
  /// Some of them, with an array's items in its place.
  std::vector<Item> flat(size_t first = 0, size_t count = std::dynamic_extent) const {
    const std::span<const Item> some = items.subspan(first, count);
    return *Item::of_array({some.begin(), some.end()}).items;
  }
  /// Without its fraction, or `otherwise` when it was not given. Throws if it is below `least` or
  /// beyond 32 bits.
  int64_t integer(size_t index, int64_t least = INT32_MIN, int64_t otherwise = 0) const;
};

struct Function {
  std::string_view name;
  /// A letter for each argument: Text, Number, Logical, Date or Any. Those after a "|" may be left
  /// out, and a "*" repeats the last.
  std::string_view signature;
  /// Nothing for the type of its second argument.
  std::optional<Type> type;
  /// Is not called when an argument is missing.
  Item (*call)(const Arguments&) = nullptr;
  /// In its place, for a function that decides which arguments to evaluate.
  Item (*choose)(std::span<const Term>, const Row&, const Rules&) = nullptr;
};

std::span<const Function> logic_functions();
std::span<const Function> text_functions();
std::span<const Function> number_functions();
std::span<const Function> date_functions();
std::span<const Function> array_functions();

/// In any letter case. Throws "unknown_function", and "bad_formula" for too few or many arguments.
Term call_of(std::string_view name, std::vector<Term> arguments, const Rules& rules);

}  // namespace decant::expr::formula
