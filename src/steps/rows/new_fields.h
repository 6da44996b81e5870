#pragma once

#include "sdk/step_context.h"

// The fields that row steps add, and the rows that they multiply.

namespace decant {

/// With its type's default format, and this step as its origin. Throws when it has no name.
Field new_field(std::string name, Type type, const Scope& scope);
/// An Integer with the length that Kettle gives to counters.
Field new_counter(std::string name, const Scope& scope);
/// Another field's type and format under a new name.
Field copy_of(Field field, std::string name, const Scope& scope);
SchemaPtr extended(const Schema& fields, const std::vector<Field>& more);

/// The memory that one of its rows takes, on average.
inline size_t row_bytes(const Batch& batch) { return batch.bytes() / (batch.rows() + 1); }
/// How many rows of this size belong in a batch, where one wide row may be repeated many times.
size_t rows_per_batch(size_t row_bytes, size_t batch_rows);

/// Emits rows of a batch any number of times, each with more fields.
class RepeatedRows {
 public:
  /// `output` has the batch's fields and then the added ones.
  RepeatedRows(Batch batch, SchemaPtr output, size_t batch_rows, Output& next);

  /// Append once to each added column, then call `end_row`.
  ColumnBuilder& operator[](size_t index) { return added_[index]; }
  void end_row(size_t row);
  void flush();

 private:
  Batch batch_;
  SchemaPtr output_;
  size_t most_rows_;
  Output& next_;
  Rows rows_;
  std::vector<ColumnBuilder> added_;
};

}  // namespace decant
