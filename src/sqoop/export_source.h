#pragma once

#include "copy/endpoint.h"
#include "sqoop/export_column.h"
#include "sqoop/row_origins.h"

namespace decant::sqoop {

/// The data files that --export-dir names, in order: it is a file, a folder, or a pattern for some.
/// Names that start with "_" or "." are no data. Throws for a path that leads nowhere.
Words files_to_export(const std::string& path);

struct ExportInput {
  Words files;
  TextFormat format;
  std::vector<ExportColumn> columns;
  /// The user chose the columns, so text may have more fields than those.
  bool has_chosen_columns = false;
  size_t batch_rows = 0;
};

/// Text, Avro and Parquet files as one table that has the columns' types. Fields of text go by
/// their place, and the others by name. `origins` must outlive it.
std::unique_ptr<copy::Source> export_source(ExportInput input, RowOrigins& origins);

}  // namespace decant::sqoop
