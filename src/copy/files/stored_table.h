#pragma once

#include "copy/files/data_file.h"
#include "copy/files/file_place.h"

namespace decant::copy {

/// The data files of a table at one moment.
class StoredTable {
 public:
  /// Lists them; the caller keeps the place steady. A table that is not there has none. Throws for
  /// mixed formats, and for anything in the subfolder that would be passed over.
  explicit StoredTable(const FilePlace& place);

  /// In the order of their names.
  const std::vector<DataFile>& files() const { return files_; }
  FileFormat format() const { return files_.empty() ? FileFormat::Unset : files_[0].format; }
  /// Changes when a file does.
  const std::string& version() const { return version_; }
  /// A file that cannot be read counts as having some.
  bool has_rows() const;

  /// Finds each file's columns and the table's. Text that decant did not write is read in full.
  void examine(const CsvSettings& settings, const Log& log, const std::stop_token& stop);
  const TableShape& shape() const { return shape_; }
  /// How to write a further CSV file like those that are there.
  CsvSettings dialect() const;

 private:
  void infer(const CsvSettings& settings, const Log& log, const std::stop_token& stop);

  std::vector<DataFile> files_;
  std::string version_;
  TableShape shape_;
};

/// The name of a table's data file: "part-00000001-9f2c41d7.csv". No two are ever the same.
std::string part_name(int64_t number, FileFormat format);
/// Nothing for a name that decant did not give.
std::optional<int64_t> part_number(std::string_view path);

/// A single file is known again by its size and this many of its first bytes.
constexpr size_t kFingerprintBytes = size_t{1} << 20;
std::string fingerprint(std::string_view first_bytes, uint64_t size);
/// Eight hexadecimal digits.
std::string checksum(std::string_view bytes);

}  // namespace decant::copy
