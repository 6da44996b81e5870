#include "files/walk.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "files/paths.h"

namespace decant::files {
namespace {

void walk_into(const std::string& folder, const std::string& relative, Walk how,
               std::vector<Found>& found) {
  const FileSystem& system = file_system_of(folder);
  std::vector<FileInfo> inside = system.list(folder);
  std::ranges::sort(inside, {}, &FileInfo::path);
  for (FileInfo& item : inside) {
    if (item.is_folder && !how.follows_links && system.is_link(item.path)) continue;
    std::string name = child_of(relative, item.name());
    if (item.is_folder && how.subfolders) walk_into(item.path, name, how, found);
    found.push_back({std::move(item), std::move(name)});
  }
}

}  // namespace

std::optional<FileInfo> find_info(const std::string& path) {
  return file_system_of(path).info(path);
}

FileInfo existing_info(const std::string& path) {
  if (auto found = find_info(path)) return std::move(*found);
  throw Error("missing_file", "there is no file or folder \"{}\"", path);
}

NameFilter::NameFilter(std::string_view matching, std::string_view except) {
  if (!matching.empty()) matching_.emplace(matching);
  if (!except.empty()) except_.emplace(except);
}

bool NameFilter::wants(std::string_view name) const {
  return (!matching_ || matching_->matches(name)) && !(except_ && except_->matches(name));
}

std::vector<Found> walk(const std::string& folder, Walk how) {
  std::vector<Found> found;
  walk_into(folder, "", how, found);
  return found;
}

std::vector<Found> files_at(const FileInfo& place, std::string_view matching, Walk how) {
  if (!place.is_folder) return {{place, place.name()}};
  const NameFilter filter(matching);
  std::vector<Found> found = walk(place.path, how);
  std::erase_if(found,
                [&](const Found& item) { return item.is_folder || !filter.wants(item.name()); });
  return found;
}

}  // namespace decant::files
