#pragma once

#include <arrow/io/type_fwd.h>

#include <memory>
#include <string>

namespace decant::files {

/// A file of any volume, for the Parquet library. Threads may read ranges of it at once. A read
/// throws the volume's errors, and "file_changed" once the file has been replaced.
std::shared_ptr<arrow::io::RandomAccessFile> ranged_file(const std::string& path);

}  // namespace decant::files
