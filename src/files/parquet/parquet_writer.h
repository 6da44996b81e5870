#pragma once

#include <map>

#include "files/compression.h"
#include "files/table/stored_type.h"
#include "values/batch.h"

namespace decant::files {

/// The type that a Parquet file gives a column, and is read back with. A Decimal without a
/// precision, or with more than the 38 digits that readers take, is Text.
StoredType parquet_type(StoredType type);

/// Writes a Parquet file of flat columns, holding one row group in memory.
class ParquetWriter {
 public:
  /// The sink must outlive it, and is left open. Pages are in Snappy, gzip or none. A Double of
  /// size 32 is rounded to a float.
  ParquetWriter(ByteSink& sink, std::vector<StoredColumn> columns,
                const std::map<std::string, std::string>& metadata,
                Compression pages = Compression::Snappy);
  ~ParquetWriter();

  /// Makes the row groups smaller, if need be, so that it holds about this much.
  void hold_at_most(size_t bytes);

  /// Refuses a value that its column's type would change. Errors count rows from `rows_before`.
  void write(const Batch& batch, uint64_t rows_before);
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace decant::files
