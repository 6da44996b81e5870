#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "files/byte_source.h"

namespace decant::files {

struct FileInfo {
  /// A path or URL that leads to it from anywhere.
  std::string path;
  bool is_folder = false;
  bool is_readable = true;
  int64_t size = 0;
  int64_t modified_millis = 0;

  std::string name() const { return path.substr(path.rfind('/') + 1); }
};

/// A place that files are read from. Any thread may use it.
class FileSystem {
 public:
  virtual ~FileSystem() = default;
  /// Nothing when it is not there.
  virtual std::optional<FileInfo> info(const std::string& path) const = 0;
  /// What a folder holds, in any order.
  virtual std::vector<FileInfo> list(const std::string& folder) const = 0;
  virtual std::unique_ptr<ByteSource> open(const std::string& path) const = 0;
};

/// The file system of a local path, or of Kettle's `zip:ARCHIVE!/ENTRY` or `gz:FILE`. It touches
/// nothing, and throws "unsupported_scheme" for any other URL.
const FileSystem& file_system_of(const std::string& path);
/// Throws "unsupported_scheme" for a path that decant cannot write to.
void check_writable_scheme(const std::string& path);

/// The files in a folder whose names are wanted, in any order.
std::vector<FileInfo> find_files(const std::string& folder, bool subfolders,
                                 const std::function<bool(const std::string&)>& wanted);

}  // namespace decant::files
