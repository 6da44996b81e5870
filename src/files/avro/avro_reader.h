#pragma once

#include <memory>

#include "files/table/stored_type.h"

namespace decant::files {

/// Reads an Avro data file of flat records, a block at a time. Errors name the file.
///
/// A field is a primitive type or an enum, or a union of null and one of those. The logical types
/// decimal, date, timestamp-millis and timestamp-micros are known; any other is its plain type.
class AvroReader {
 public:
  /// Throws "unsupported_type" for any other field, and "bad_avro" for a damaged file.
  explicit AvroReader(const std::string& path);
  ~AvroReader();

  /// A `float` is a Double of size 32.
  const std::vector<StoredColumn>& columns() const;

  using Receiver = std::function<void(std::vector<Column> columns, size_t rows)>;
  /// Hands over all rows. It can be called once.
  void read(size_t batch_rows, const Receiver& receive);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace decant::files
