#pragma once

#include "copy/files/inference.h"

namespace decant::copy {

/// One file of a table, and all that is needed to read it.
struct DataFile {
  std::string path;
  FileFormat format = FileFormat::Unset;
  /// decant wrote it, and knows its types.
  bool is_own = false;
  CsvSettings csv;
  std::shared_ptr<const Layout> layout;

  /// For a text file. `log` hears of what is left out.
  void read_raw(const Log& log, const std::stop_token& stop,
                const files::RawReceiver& deliver) const;
  /// The rows in the columns and types of `wanted`. A column that the file lacks is NULL.
  void read(const TableShape& wanted, size_t batch_rows, const Receiver& receive,
            const std::stop_token& stop) const;
  /// Needs no layout, unless it is an own CSV file.
  bool has_rows() const;
  /// Throws if one of these columns is of a type that cannot be read.
  void check_readable(const TableShape& wanted) const;
};

/// Takes a Parquet file's columns from its schema, and from decant's record where that still fits.
TableShape parquet_shape(const std::string& path);

}  // namespace decant::copy
