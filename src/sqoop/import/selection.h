#pragma once

#include "copy/endpoint.h"
#include "sqoop/import/splits.h"

namespace decant::sqoop {

/// The rows and columns that an import reads.
struct Selection {
  copy::TableSpec table;
  /// Those of the files come first, and then any that only steer the import.
  copy::TableShape shape;
  size_t written = 0;
  /// Nothing if there is one file, or if --split-by is not a column.
  std::optional<size_t> split_column;
  std::string check_column;
  /// Of the boundary query.
  std::optional<Bounds> bounds;
  size_t mappers = 1;

  Selection(const ImportOptions& options, copy::Source& source);

  /// Throws "unknown_column", naming the flag, unless it is one of the files' columns.
  size_t written_column(const std::string& name, std::string_view flag) const;
  /// For the rows that meet an SQL condition, which may be empty, in the source's snapshot.
  Splits splits(const ImportOptions& options, copy::Source& source,
                const std::string& condition) const;
  uint64_t count_rows(copy::Source& source) const;

 private:
  void apply_boundaries(const ImportOptions& options, copy::Source& source,
                        const std::string& split_sql);
};

}  // namespace decant::sqoop
