#pragma once

#include "files/file_system.h"

struct zip;

namespace decant::files {

using ZipHandle = std::unique_ptr<zip, void (*)(zip*)>;

/// Opens an archive on any file system for libzip. Throws "bad_archive".
ZipHandle open_zip(const std::string& path);

/// An open zip archive on any file system, for one thread. Its faults throw "bad_archive".
class ZipReader {
 public:
  explicit ZipReader(std::string path);

  /// Files and folders in the archive's order, each with its path inside, as the archive says it.
  const std::vector<FileInfo>& entries() const { return entries_; }
  /// Gives exactly as many bytes as the entry says, or throws. This must outlive the source.
  std::unique_ptr<ByteSource> open(size_t index) const;

 private:
  std::string path_;
  ZipHandle archive_;
  std::vector<FileInfo> entries_;
};

}  // namespace decant::files
