#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "files/volume.h"

namespace decant::files {

/// Something that a run is about to do to a file. Paths are absolute.
struct Intent {
  enum class Kind {
    Aside,   ///< Makes a hidden file or folder, which must not outlast the run.
    Folder,  ///< Makes a folder.
    Append,  ///< Lengthens a file from `size_before` to `size_after`; -1 where there was no file.
    Rename,  ///< Once committed, moves `aside` to the path.
    Remove,  ///< Once committed, deletes a file.
  };

  Kind kind = Kind::Aside;
  std::string path;
  std::string aside;
  int64_t size_before = 0;
  int64_t size_after = 0;
};

/// Staging's record of its intents, by which a later run can finish or undo them.
///
/// The file has a line for each, with paths relative to its own folder so that a tree may be moved.
/// Those on another volume are whole. A last line "commit" decides between finishing and undoing.
class Journal {
 public:
  /// Starts the file, which must not be there.
  explicit Journal(const std::string& path);

  const std::string& path() const { return path_; }
  void record(const Intent& intent);
  /// Makes all that was recorded durable.
  void sync();
  void commit();

  /// As `Staging::recover`.
  static bool recover(const std::string& path, const std::vector<std::string>& within);

 private:
  std::string path_;
  std::unique_ptr<Ledger> ledger_;
};

}  // namespace decant::files
