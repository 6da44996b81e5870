#pragma once

#include <optional>

#include "graph/transformation.h"
#include "sdk/scope.h"
#include "values/batch.h"
#include "values/rejection.h"

namespace decant {

/// Turns one step copy's rejections into the rows of its error hop, and keeps to the hop's limits.
class ErrorRows {
 public:
  ErrorRows(const graph::ErrorHandling& handling, const Scope& scope);

  /// The fields of the error rows, for rejected rows that have these.
  SchemaPtr fields_for(const SchemaPtr& rejected);

  struct Outcome {
    /// Up to and including the row that broke a limit.
    Batch rows;
    std::optional<Error> broken_limit;
  };
  /// `rows_before` is how many rows the step had dealt with before this batch.
  Outcome take(const Batch& batch, const Rejections& rejections, uint64_t rows_before);

 private:
  std::optional<Error> count_one(uint64_t rows_seen);

  enum class Extra { Count, Description, Fields, Codes };
  std::vector<std::pair<Extra, Field>> extras_;
  int64_t max_errors_;
  int64_t max_percent_;
  int64_t min_rows_;
  uint64_t rejected_ = 0;
  SchemaPtr rejected_fields_;
  SchemaPtr fields_;
};

/// The error that a rejection is when nothing catches it. `row` counts from 1.
Error as_error(const Rejection& rejection, uint64_t row);

}  // namespace decant
