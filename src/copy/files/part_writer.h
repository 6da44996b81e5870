#pragma once

#include "copy/endpoint.h"
#include "files/staging.h"

namespace decant::copy {

/// Writes rows of one shape as one file.
class PartWriter {
 public:
  virtual ~PartWriter() = default;
  /// Errors count rows from `rows_before`, and may come from a later call.
  virtual void write(const Batch& batch, uint64_t rows_before) = 0;
  virtual void finish() = 0;
};

/// The sink must outlive the writer, and is left open. A format that holds rows back holds about
/// `most_bytes` at most.
std::unique_ptr<PartWriter> part_writer(files::ByteSink& sink, FileFormat format,
                                        const TableShape& shape, const CsvSettings& csv,
                                        size_t most_bytes = SIZE_MAX);

}  // namespace decant::copy
