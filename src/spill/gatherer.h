#pragma once

#include "values/batch.h"

namespace decant {

/// A row within a list of batches.
struct RowAddress {
  uint32_t batch = 0;
  uint32_t row = 0;
};

/// Picks rows out of many batches, a column at a time. Any thread may use it.
class Gatherer {
 public:
  /// At least one batch, and all with the same fields. A lazy column stays text where it is text
  /// in all of them.
  explicit Gatherer(std::span<const Batch> batches);

  Column column(size_t index, std::span<const RowAddress> rows) const;
  /// The first columns, as many as `fields` has.
  Batch batch(const SchemaPtr& fields, std::span<const RowAddress> rows) const;

 private:
  /// By field, then by batch.
  std::vector<std::vector<Column>> columns_;
};

}  // namespace decant
