#include "graph/project.h"

#include <algorithm>
#include <cctype>

#include "base/percent.h"

namespace decant::graph {
namespace {

bool has_drive(std::string_view path) {
  return path.size() >= 2 && std::isalpha(static_cast<unsigned char>(path[0])) != 0 &&
         path[1] == ':' && (path.size() == 2 || path[2] == '/');
}

/// With slashes, and without `file:`. A share keeps its two leading slashes.
std::string normalised(std::string_view written) {
  std::string path = replace_all(written, "\\", "/");
  if (!equals_ignoring_case(std::string_view(path).substr(0, 6), "file:/")) return path;
  const size_t start = std::min(path.find_first_not_of('/', 5), path.size());
  path = percent_decoded(std::string_view(path).substr(start));
  return has_drive(path) ? path : "/" + path;
}

bool is_under(std::string_view path, std::string_view folder) {
  const std::string_view head = path.substr(0, folder.size());
  const bool on_windows = has_drive(folder) || folder.starts_with("//");
  return (on_windows ? equals_ignoring_case(head, folder) : head == folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/');
}

}  // namespace

std::string Project::local_path(std::string_view written) const {
  std::string path = normalised(written);
  const PathMap* best = nullptr;
  size_t matched = 0;
  for (const PathMap& map : path_maps) {
    std::string from = normalised(map.from);
    while (from.ends_with('/')) from.pop_back();
    if (is_under(path, from) && (best == nullptr || from.size() >= matched)) {
      best = &map;
      matched = from.size();
    }
  }
  if (best != nullptr) {
    const bool doubles_slash = best->to.ends_with('/') && path.size() > matched;
    return best->to + path.substr(matched + (doubles_slash ? 1 : 0));
  }
  if (has_drive(path) || written.starts_with("\\\\")) {
    const size_t folder = has_drive(path) ? path.find('/', 3) : path.find('/', 2);
    const std::string top =
        replace_all(path.substr(0, std::min(folder, path.rfind('/'))), "/", "\\");
    throw Error("windows_path", "\"{}\" is a Windows path", written)
        .help(message("say where it is here: --map-path '{}=/some/folder', or \"paths\" in "
                      "decant.yaml",
                      top));
  }
  return path;
}

}  // namespace decant::graph
