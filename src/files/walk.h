#pragma once

#include <optional>

#include "files/file_system.h"
#include "files/regex.h"

namespace decant::files {

/// On any file system. The empty path leads nowhere.
std::optional<FileInfo> find_info(const std::string& path);
/// Throws "missing_file" instead.
FileInfo existing_info(const std::string& path);

/// Chooses names by two regular expressions. An empty one is not applied.
class NameFilter {
 public:
  explicit NameFilter(std::string_view matching = {}, std::string_view except = {});
  bool wants(std::string_view name) const;

 private:
  std::optional<Regex> matching_;
  std::optional<Regex> except_;
};

struct Walk {
  bool subfolders = false;
  /// Without it, a link to a folder is left out. Whatever deletes must not leave its own tree.
  bool follows_links = true;
};

struct Found : FileInfo {
  /// From the folder that was searched.
  std::string relative;
};

/// The files and folders in a folder by name, each folder after all that it holds.
std::vector<Found> walk(const std::string& folder, Walk how);

/// The file itself, or those of a folder whose names match a regular expression.
std::vector<Found> files_at(const FileInfo& place, std::string_view matching, Walk how);

}  // namespace decant::files
