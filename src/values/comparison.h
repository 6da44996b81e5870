#pragma once

#include <memory>
#include <span>
#include <vector>

#include "values/column.h"

namespace decant {

// Copies of these classes are cheap, and any thread may use them.

/// Kettle's `isNull`: NULL, or an empty string where the conventions say so.
inline bool counts_as_null(const Column& column, size_t row, const Conventions& conventions) {
  return column.is_null(row) ||
         (conventions.empty_is_null && column.type() == Type::String && column.text(row).empty());
}

/// The type in which a Comparer compares values of these two.
Type common_type(Type left, Type right, const Conventions& conventions);

/// Kettle's `compare` between the values of two fields, by the left one's Ordering.
/// NULLs equal each other and come first. The right side is converted to the left one's type,
/// except that an Integer and a Number compare as Numbers.
class Comparer {
 public:
  Comparer(const Field& left, const Field& right, const Conventions& conventions);

  /// Negative, zero or positive.
  int compare(const Column& left, size_t left_row, const Column& right, size_t right_row) const;
  int compare(const Value& left, const Value& right) const;
  /// -1, 0 or 1 for each row of `left`. A `right` of one row is compared with all of them.
  std::vector<int8_t> compare(const Column& left, const Column& right) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

/// Turns key fields into bytes that sort, by `memcmp`, as Comparer orders the rows. Rows that it
/// finds equal get equal bytes, so they serve as hash keys too. No key is a prefix of another.
class KeyEncoder {
 public:
  KeyEncoder(std::span<const Field> keys, const Conventions& conventions);

  /// A Binary column without NULLs, from one column for each key field.
  Column encode(std::span<const Column> keys, size_t rows) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

}  // namespace decant
