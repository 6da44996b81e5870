#include "files/paths.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"

namespace decant::files {
namespace {

constexpr size_t kNone = std::string_view::npos;

std::string_view without_final_slashes(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return path;
}

}  // namespace

std::string_view origin_of(std::string_view path) {
  const size_t mark = path.find("://");
  if (mark == kNone || path.find_first_of(":/") != mark) return {};
  return path.substr(0, path.find('/', mark + 3));
}

std::string parent_of(std::string_view path) {
  if (const std::string_view origin = origin_of(path); !origin.empty()) {
    path.remove_prefix(origin.size());
    return message("{}{}", origin, parent_of(path.empty() ? "/" : path));
  }
  path = without_final_slashes(path);
  const size_t slash = path.rfind('/');
  return slash == kNone ? "." : std::string(path.substr(0, std::max<size_t>(slash, 1)));
}

std::string name_of(std::string_view path) {
  path = without_final_slashes(path);
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string child_of(std::string_view folder, std::string_view name) {
  return message("{}{}{}", folder, folder.empty() || folder.ends_with('/') ? "" : "/", name);
}

std::string normal_spelling(std::string_view path) {
  const std::string_view origin = origin_of(path);
  return message("{}{}", origin,
                 std::filesystem::path(path.substr(origin.size())).lexically_normal().native());
}

std::string extension_of(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == 0 || dot == kNone ? "" : std::string(name.substr(dot + 1));
}

std::string with_suffix(std::string_view path, std::string_view suffix) {
  size_t dot = path.find_last_of("./");
  if (dot == kNone || path[dot] == '/') dot = path.size();
  return message("{}{}{}", path.substr(0, dot), suffix, path.substr(dot));
}

std::string uri_of(const std::string& path) {
  return path.starts_with('/') ? "file://" + path : path;
}

std::string root_uri_of(const std::string& path) {
  if (path.starts_with('/')) return "file:///";
  if (const size_t archive = path.rfind("!/"); archive != kNone) return path.substr(0, archive + 2);
  return path.substr(0, path.find('/', path.find("://") + 3) + 1);
}

}  // namespace decant::files
