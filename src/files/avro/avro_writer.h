#pragma once

#include <map>

#include "files/compression.h"
#include "files/table/stored_type.h"

namespace decant::files {

/// A flat record, each of whose fields may be NULL.
struct AvroRecord {
  /// Further attributes in the schema.
  using Attributes = std::map<std::string, std::string>;

  /// Of any type that AvroReader gives. A Timestamp or an Instant has the scale 3 or 6.
  struct Field : StoredColumn {
    Attributes attributes;
  };

  std::string name;
  Attributes attributes;
  std::vector<Field> fields;

  /// Its schema.
  std::string to_json() const;
};

/// Writes an Avro data file, holding one block in memory.
class AvroWriter {
 public:
  /// The sink must outlive it, and is left open. The codec is None, Deflate, Bzip2 or Snappy.
  AvroWriter(ByteSink& sink, AvroRecord record, Compression codec);

  /// Some rows of a column for each field. Their values must fit the fields' types.
  void write(std::span<const Column> columns, std::span<const size_t> rows);
  void finish();

 private:
  ByteSink& sink_;
  AvroRecord record_;
  Compression codec_;
  Bytes sync_;
  Bytes block_;
  int64_t block_rows_ = 0;
};

}  // namespace decant::files
