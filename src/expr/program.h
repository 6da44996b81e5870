#pragma once

#include <functional>
#include <span>

#include "values/column.h"

namespace decant::expr {

/// The deepest that brackets and calls may nest in a formula or a Java expression.
constexpr int kDeepestNesting = 200;

/// One row of the columns that a program reads.
struct Row {
  std::span<const Column> columns;
  size_t index = 0;
};

/// A compiled formula or expression. Any thread may run it.
struct Program {
  /// Of its results.
  Type type = Type::String;
  /// The fields that it reads, in the order in which it wants their columns.
  Rows inputs;
  /// Appends one value, or throws and appends nothing.
  std::function<void(const Row&, ColumnBuilder&)> append;
};

/// The place of a field's column among a program's inputs, which gain it if they lack it.
inline size_t place_among(Rows& inputs, size_t field) {
  size_t place = 0;
  while (place < inputs.size() && inputs[place] != field) ++place;
  if (place == inputs.size()) inputs.push_back(field);
  return place;
}

}  // namespace decant::expr
