#pragma once

#include "copy/endpoint.h"

namespace decant::copy {

/// What decant notes of the files that it writes, so that their types come back. It lies in a
/// Parquet file's metadata, and beside text files. Its text is JSON Lines: a line for the table,
/// and one for each column.
struct ShapeRecord {
  TableShape shape;
  CsvSettings csv;
  /// Of a single file, which may have been replaced since by another program.
  std::string fingerprint;

  std::string text() const;
  /// Throws "bad_record", which names `path`.
  static ShapeRecord parse(std::string_view text, const std::string& path);
};

/// The key in a Parquet file's metadata.
constexpr const char* kShapeKey = "decant.shape";

}  // namespace decant::copy
