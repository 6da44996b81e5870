#pragma once

#include "copy/endpoint.h"
#include "files/lock.h"

namespace decant::copy {

/// What a file's name says of it: Unset for no format's extension.
FileFormat format_by_name(std::string_view path);
/// "sales" for "data/sales.csv.gz".
std::string stem_of(std::string_view path);
/// "csv", "jsonl", "parquet" or "xlsx".
std::string_view extension_of(FileFormat format);
/// As `file_source` says.
bool is_single_file(const std::string& path);
/// Not if it starts with '.' or '_', or marks a workbook as open.
bool is_data_name(std::string_view name);
/// The table that a subfolder of this name holds.
std::string table_of_folder(std::string_view name);

/// Where a table's rows lie, and its records in the folder `_decant` beside them.
///
/// A writer holds the lock NAME.lock from start to end. Whoever lists, publishes or recovers files
/// holds NAME.gate for that moment, so none of them sees a table half changed.
class FilePlace {
 public:
  /// Characters that would hide the subfolder, or lead out of the folder, are spelled as %2F is.
  static FilePlace in_folder(const std::string& folder, const std::string& table);
  static FilePlace of_file(const std::string& path);

  bool is_file() const { return is_file_; }
  /// The subfolder or the file.
  const std::string& data() const { return data_; }
  /// The path of one of its records: "shape", "journal".
  std::string record(std::string_view kind) const;

  /// Settles what a killed run left, and keeps the files as they are while the result lives. It
  /// makes no file.
  std::optional<files::Lock> steady(const std::stop_token& stop) const;
  /// Waits until no other run writes the table, and settles what a killed one left.
  files::Lock hold(const std::stop_token& stop, const Log& log) const;
  /// For the holder, to publish under.
  files::Lock gate(const std::stop_token& stop) const;

 private:
  FilePlace(const std::string& folder, std::string name, bool is_file);
  void recover() const;

  std::string folder_;
  std::string name_;
  std::string data_;
  bool is_file_;
};

}  // namespace decant::copy
