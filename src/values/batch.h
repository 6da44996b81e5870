#pragma once

#include <span>
#include <vector>

#include "values/column.h"
#include "values/schema.h"

namespace decant {

/// Some rows with their fields. It is immutable, and copies share its columns.
class Batch {
 public:
  /// No fields and no rows.
  Batch();
  Batch(SchemaPtr schema, std::vector<Column> columns, size_t rows);
  /// No rows.
  explicit Batch(SchemaPtr schema);
  Batch(const Batch& other);
  Batch(Batch&& other) noexcept;
  Batch& operator=(const Batch& other);
  Batch& operator=(Batch&& other) noexcept;
  ~Batch();

  static Batch of_row(SchemaPtr schema, std::span<const Value> values);
  /// At least one part, all with the same types. The result has the first one's fields.
  static Batch concatenate(std::span<const Batch> parts);

  const SchemaPtr& schema() const { return schema_; }
  const Field& field(size_t index) const { return (*schema_)[index]; }
  size_t rows() const { return rows_; }
  bool empty() const { return rows_ == 0; }
  size_t bytes() const;

  /// A field's values in its own type. A lazy field is converted on each call, so call it once
  /// for a batch; text that does not convert throws.
  Column column(size_t index) const;
  Value value(size_t row, size_t index) const;
  /// The columns as they are held, for passing on: one of a lazy field may still be a String.
  const std::vector<Column>& stored() const { return columns_; }
  /// The same rows with every lazy field converted.
  Batch converted() const;

  Batch slice(size_t first, size_t count) const;
  Batch take(std::span<const size_t> rows) const;
  /// These columns and then more, under the schema that describes them all.
  Batch extended(SchemaPtr schema, std::span<const Column> more) const;
  /// Some of these columns, in the order given.
  Batch selected(SchemaPtr schema, std::span<const size_t> indexes) const;
  /// The same values under other fields of the same types.
  Batch relabelled(SchemaPtr schema) const;

 private:
  SchemaPtr schema_;
  std::vector<Column> columns_;
  size_t rows_ = 0;
};

/// Builds a batch a row at a time: append once to each column, then call `end_row`.
class BatchBuilder {
 public:
  explicit BatchBuilder(SchemaPtr schema, size_t expected_rows = 0);

  const SchemaPtr& schema() const { return schema_; }
  ColumnBuilder& operator[](size_t index) { return columns_[index]; }
  size_t rows() const { return rows_; }
  size_t bytes() const;

  void end_row() { ++rows_; }
  void append_row(std::span<const Value> values);
  /// Hands over the rows, and starts again empty.
  Batch finish();

 private:
  SchemaPtr schema_;
  std::vector<ColumnBuilder> columns_;
  size_t rows_ = 0;
};

/// A source ends a batch once it takes this much memory, however few rows it has.
constexpr size_t kBatchBytes = size_t{1} << 20;

}  // namespace decant
