#pragma once

#include <string>

namespace decant::files {

/// A hidden folder in which each attempt at a task writes a file of its own. The driver takes the
/// winners' files out. The rest go with the folder, and an attempt that is late finds no place.
class AttemptFolder {
 public:
  /// Its parent must be there. What a killed run left at the path is deleted.
  explicit AttemptFolder(std::string path);
  AttemptFolder(const AttemptFolder&) = delete;
  AttemptFolder& operator=(const AttemptFolder&) = delete;
  ~AttemptFolder();

  /// A new hidden path within a folder.
  static std::string name_in(const std::string& folder);
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// In a task: the path of a new file in the folder. Throws "not_shared" if this machine lacks that.
std::string attempt_file(const std::string& folder, const std::string& extension);

}  // namespace decant::files
