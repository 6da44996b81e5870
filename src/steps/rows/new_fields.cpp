#include "steps/rows/new_fields.h"

#include <algorithm>

#include "steps/added_field.h"
#include "steps/rows/aggregates/plan.h"
#include "values/conversion.h"

namespace decant {

Field new_field(std::string name, Type type, const Scope& scope) {
  if (name.empty()) throw Error("missing_option", "a field that this step adds has no name");
  return added_field(std::move(name), type, scope);
}

Field new_counter(std::string name, const Scope& scope) {
  Field field = new_field(std::move(name), Type::Integer, scope);
  field.format = count_field("", scope.conventions()).format;
  return field;
}

Field copy_of(Field field, std::string name, const Scope& scope) {
  field.name = std::move(name);
  field.origin = scope.name();
  return field;
}

SchemaPtr extended(const Schema& fields, const std::vector<Field>& more) {
  Schema all = fields;
  for (const Field& field : more) all.add(field);
  return share(std::move(all));
}

size_t rows_per_batch(size_t row_bytes, size_t batch_rows) {
  return std::min(batch_rows, kBatchBytes / (row_bytes + 1) + 1);
}

RepeatedRows::RepeatedRows(Batch batch, SchemaPtr output, size_t batch_rows, Output& next)
    : batch_(std::move(batch)),
      output_(std::move(output)),
      most_rows_(rows_per_batch(row_bytes(batch_), batch_rows)),
      next_(next) {
  for (size_t index = batch_.schema()->size(); index < output_->size(); ++index) {
    added_.emplace_back((*output_)[index].type);
  }
}

void RepeatedRows::end_row(size_t row) {
  rows_.push_back(row);
  if (rows_.size() >= most_rows_) flush();
}

void RepeatedRows::flush() {
  if (rows_.empty()) return;
  std::vector<Column> columns;
  columns.reserve(added_.size());
  for (ColumnBuilder& column : added_) columns.push_back(column.finish());
  next_.emit(batch_.take(rows_).extended(output_, columns));
  rows_.clear();
}

}  // namespace decant
