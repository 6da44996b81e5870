#pragma once

#include <span>

#include "files/table/stored_type.h"

namespace decant::files {

struct ParquetColumn : StoredColumn {
  /// SQL's word for it, where the stored type does not tell: "uuid", "json", "time" or "real".
  std::string sql_type;
  /// What it is, if it cannot be read: "nested".
  std::string unreadable;
};

/// Reads a local Parquet file, a page of each column at a time. Errors name the file.
class ParquetReader {
 public:
  explicit ParquetReader(const std::string& path);
  ~ParquetReader();

  const std::vector<ParquetColumn>& columns() const;
  int64_t rows() const;
  /// Empty when the file has nothing under the key.
  std::string metadata(const std::string& key) const;

  /// Throws "unsupported_type" if the column is unreadable.
  void check_readable(size_t index) const;
  using Receiver = std::function<void(std::vector<Column> columns, size_t rows)>;
  /// Hands over all rows of the columns with these indexes.
  void read(std::span<const size_t> indexes, size_t batch_rows, const Receiver& receive) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace decant::files
