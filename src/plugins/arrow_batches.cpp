#include "plugins/arrow_batches.h"

#include <arrow/array/array_base.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>

#include "values/conversion.h"
#include "values/exact_conventions.h"

namespace decant::plugins {
namespace {

void check(const arrow::Status& status) {
  if (!status.ok())
    throw Error("bad_plugin", "the plug-in's rows are faulty: {}", status.message());
}

std::shared_ptr<arrow::Schema> arrow_schema(const Schema& schema) {
  arrow::FieldVector fields;
  for (const Field& field : schema) {
    const auto kettle_type =
        arrow::key_value_metadata({"decant.type"}, {std::string(type_name(field.type))});
    fields.push_back(
        arrow::field(field.name, Column::nulls(field.type, 0).array()->type, true, kettle_type));
  }
  return arrow::schema(std::move(fields));
}

/// Arrow lets a NULL hold anything, and knows nothing of the forms of BigNumbers and Timestamps.
Column checked_copy(const Column& column, const Field& field) {
  const TextParser parser(field, exact_conventions());
  ColumnBuilder copy(field.type, column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      copy.append_null();
    } else if (field.type == Type::BigNumber) {
      copy.append(parser.parse(column.text(row)));
    } else if (field.type == Type::Timestamp &&
               static_cast<uint64_t>(column.timestamp(row).nanos) >= 1'000'000'000) {
      check(arrow::Status::Invalid("the nanoseconds of ", field.name, " are out of range"));
    } else {
      copy.append(column, row);
    }
  }
  return copy.finish();
}

}  // namespace

void export_schema(const Schema& schema, ArrowSchema& into) {
  check(arrow::ExportSchema(*arrow_schema(schema), &into));
}

void export_batch(const Batch& batch, ArrowArray& into) {
  arrow::ArrayDataVector columns;
  for (size_t index = 0; index < batch.schema()->size(); ++index) {
    columns.push_back(batch.column(index).array());
  }
  const auto rows = static_cast<int64_t>(batch.rows());
  check(arrow::ExportRecordBatch(
      *arrow::RecordBatch::Make(arrow_schema(*batch.schema()), rows, std::move(columns)), &into));
}

Batch import_batch(ArrowArray& array, const SchemaPtr& fields) {
  const auto imported = arrow::ImportRecordBatch(&array, arrow_schema(*fields));
  check(imported.status());
  const arrow::RecordBatch& rows = **imported;
  check(rows.ValidateFull());
  if (rows.num_rows() == 0) return Batch(fields);
  std::vector<Column> columns;
  for (const Field& field : *fields) {
    const Column column(field.type, rows.column_data(static_cast<int>(columns.size())));
    columns.push_back(checked_copy(column, {.name = field.name, .type = field.type}));
  }
  return {fields, std::move(columns), static_cast<size_t>(rows.num_rows())};
}

}  // namespace decant::plugins
