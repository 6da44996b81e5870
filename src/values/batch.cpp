#include "values/batch.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "values/conversion.h"

namespace decant {
namespace {

/// A lazy String is one that has yet to be trimmed.
bool is_converted(const Column& stored, const Field& field) {
  return stored.type() == field.type && !(field.lazy && field.type == Type::String);
}

Column in_own_type(const Column& stored, const Field& field) {
  if (is_converted(stored, field)) return stored;
  if (!field.lazy) throw std::logic_error("the column of " + field.name + " has another type");
  try {
    return field.lazy->convert(stored);
  } catch (Error& error) {
    error.field(field.name);
    if (!field.origin.empty()) {
      error.note(message("step \"{}\" read it with lazy conversion", field.origin));
    }
    throw;
  }
}

}  // namespace

Batch::Batch() {
  static const SchemaPtr no_fields = share({});
  schema_ = no_fields;
}

Batch::Batch(SchemaPtr schema, std::vector<Column> columns, size_t rows)
    : schema_(std::move(schema)), columns_(std::move(columns)), rows_(rows) {
  bool fits = columns_.size() == schema_->size();
  for (size_t i = 0; fits && i < columns_.size(); ++i) {
    const bool is_lazy_text = field(i).lazy && columns_[i].type() == Type::String;
    fits = columns_[i].size() == rows && (columns_[i].type() == field(i).type || is_lazy_text);
  }
  if (!fits) throw std::logic_error("a batch's columns do not match its fields");
}

Batch::Batch(SchemaPtr schema) : Batch(BatchBuilder(std::move(schema)).finish()) {}
Batch::Batch(const Batch& other) = default;
Batch::Batch(Batch&& other) noexcept = default;
Batch& Batch::operator=(const Batch& other) = default;
Batch& Batch::operator=(Batch&& other) noexcept = default;
Batch::~Batch() = default;

Batch Batch::of_row(SchemaPtr schema, std::span<const Value> values) {
  BatchBuilder builder(std::move(schema), 1);
  builder.append_row(values);
  return builder.finish();
}

Batch Batch::concatenate(std::span<const Batch> parts) {
  const Batch& first = parts.front();
  if (parts.size() == 1) return first;
  size_t rows = 0;
  for (const Batch& part : parts) rows += part.rows();
  std::vector<Column> columns;
  std::vector<Column> pieces;
  for (size_t i = 0; i < first.columns_.size(); ++i) {
    const bool stored_alike = std::ranges::all_of(parts, [&](const Batch& part) {
      return part.columns_[i].type() == first.columns_[i].type() &&
             part.field(i).lazy == first.field(i).lazy;
    });
    pieces.clear();
    for (const Batch& part : parts) {
      pieces.push_back(stored_alike ? part.columns_[i] : part.column(i));
    }
    columns.push_back(Column::concatenate(pieces));
  }
  return {first.schema_, std::move(columns), rows};
}

size_t Batch::bytes() const {
  size_t total = sizeof(Batch);
  for (const Column& column : columns_) total += column.bytes();
  return total;
}

Column Batch::column(size_t index) const { return in_own_type(columns_[index], field(index)); }

Value Batch::value(size_t row, size_t index) const {
  const Column& stored = columns_[index];
  if (is_converted(stored, field(index))) return stored.value(row);
  return in_own_type(stored.slice(row, 1), field(index)).value(0);
}

Batch Batch::converted() const {
  Batch result = *this;
  for (size_t i = 0; i < columns_.size(); ++i) result.columns_[i] = column(i);
  return result;
}

Batch Batch::slice(size_t first, size_t count) const {
  Batch result = *this;
  if (count == rows_) return result;
  for (Column& column : result.columns_) column = column.slice(first, count);
  result.rows_ = count;
  return result;
}

Batch Batch::take(std::span<const size_t> rows) const {
  Batch result = *this;
  for (Column& column : result.columns_) column = column.take(rows);
  result.rows_ = rows.size();
  return result;
}

Batch Batch::extended(SchemaPtr schema, std::span<const Column> more) const {
  std::vector<Column> columns = columns_;
  columns.insert(columns.end(), more.begin(), more.end());
  return {std::move(schema), std::move(columns), rows_};
}

Batch Batch::selected(SchemaPtr schema, std::span<const size_t> indexes) const {
  std::vector<Column> columns;
  columns.reserve(indexes.size());
  for (const size_t index : indexes) {
    const bool reads_alike = (*schema)[columns.size()].lazy == field(index).lazy;
    columns.push_back(reads_alike ? columns_[index] : column(index));
  }
  return {std::move(schema), std::move(columns), rows_};
}

Batch Batch::relabelled(SchemaPtr schema) const {
  if (schema == schema_) return *this;
  Rows all(columns_.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = i;
  return selected(std::move(schema), all);
}

BatchBuilder::BatchBuilder(SchemaPtr schema, size_t expected_rows) : schema_(std::move(schema)) {
  const size_t fitting = kBatchBytes / sizeof(int64_t) / std::max<size_t>(1, schema_->size());
  columns_.reserve(schema_->size());
  for (const Field& field : *schema_) {
    columns_.emplace_back(field.type, std::min(expected_rows, fitting));
  }
}

size_t BatchBuilder::bytes() const {
  size_t total = 0;
  for (const ColumnBuilder& column : columns_) total += column.bytes();
  return total;
}

void BatchBuilder::append_row(std::span<const Value> values) {
  for (size_t i = 0; i < columns_.size(); ++i) columns_[i].append(values[i]);
  end_row();
}

Batch BatchBuilder::finish() {
  std::vector<Column> columns;
  columns.reserve(columns_.size());
  for (ColumnBuilder& column : columns_) columns.push_back(column.finish());
  return {schema_, std::move(columns), std::exchange(rows_, 0)};
}

}  // namespace decant
