#pragma once

#include <memory>

#include "files/byte_source.h"
#include "sqoop/text_format.h"
#include "values/column.h"

namespace decant::sqoop {

/// Some of a text file's records.
struct TextRecords {
  /// Strings without enclosers and escapes. None is NULL: null markers are the caller's to tell.
  std::vector<Column> fields;
  size_t rows = 0;
  /// How many records of the file came before these.
  uint64_t rows_before = 0;
};

/// Reads one of Sqoop's text files. Unlike in Sqoop, a record delimiter that is escaped or enclosed
/// is part of its field.
class TextRecordReader {
 public:
  /// The file is decompressed as its extension says: .gz, .bz2, .snappy or .deflate.
  TextRecordReader(const std::string& path, TextFormat format, size_t fields, size_t batch_rows);

  /// Throws "bad_record", with the file and the record's number, for too few or too many fields or
  /// an encloser that is never closed.
  std::optional<TextRecords> next();

 private:
  bool read_record(std::vector<ColumnBuilder>& fields);
  const char* read_field(const char* at, const char* end, Bytes& text) const;
  Error bad_record(std::string_view what) const;

  std::string path_;
  TextFormat format_;
  size_t fields_;
  size_t batch_rows_;
  std::unique_ptr<files::ByteSource> source_;
  Bytes buffer_;
  size_t start_ = 0;
  bool at_end_ = false;
  uint64_t rows_ = 0;
};

}  // namespace decant::sqoop
