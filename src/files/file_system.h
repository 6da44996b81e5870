#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "files/byte_source.h"
#include "files/staging.h"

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

/// A place that holds files. Any thread may use it.
class FileSystem {
 public:
  virtual ~FileSystem() = default;
  /// Nothing when it is not there.
  virtual std::optional<FileInfo> info(const std::string& path) const = 0;
  /// What a folder holds, in any order.
  virtual std::vector<FileInfo> list(const std::string& folder) const = 0;
  virtual std::unique_ptr<ByteSource> open(const std::string& path) const = 0;

  /// Whether the path itself is a symbolic link, even one that leads nowhere.
  virtual bool is_link(const std::string& /*path*/) const { return false; }
  virtual bool is_writable(const std::string& /*path*/) const { return false; }
  /// One spelling for each file, with links followed. The file need not be there.
  virtual std::string real_path(const std::string& path) const { return path; }

  // These act at once, so they are for job entries; a step writes through its Staging. Where a
  // file system can only be read, they throw "unsupported_scheme".

  /// With the folders above it. One that is there already is no error.
  virtual void make_folder(const std::string& path) const;
  /// A file, a link or an empty folder. False when there was none.
  virtual bool remove(const std::string& path) const;
  /// A folder with all that it holds. Links are removed and never followed.
  virtual void remove_tree(const std::string& path) const;
  /// Within this file system, at one instant, in place of any file at `to`. False, with nothing
  /// changed, when the two lie on different disks.
  virtual bool rename(const std::string& from, const std::string& to) const;
  /// The file appears or grows, whole and durably, when the sink is closed; otherwise it stays as
  /// it was. Its folder must be there.
  virtual std::unique_ptr<ByteSink> create(const std::string& path, Staging::Mode mode) const;
  virtual void set_modified(const std::string& path, int64_t millis) const;
};

/// The file system of a local path, an HDFS address, or Kettle's `zip:ARCHIVE!/ENTRY` or `gz:FILE`.
/// It touches nothing, and throws "unsupported_scheme" for any other URL.
const FileSystem& file_system_of(const std::string& path);
/// Throws "unsupported_scheme" for a path that decant cannot write to.
void check_writable_scheme(const std::string& path);

/// The files in a folder whose names are wanted, in any order.
std::vector<FileInfo> find_files(const std::string& folder, bool subfolders,
                                 const std::function<bool(const std::string&)>& wanted);

}  // namespace decant::files
