#include "copy/place.h"

#include <algorithm>
#include <filesystem>

#include "files/volume.h"

namespace decant::copy {
namespace {

std::string resolved(const std::string& written, const graph::Project& project) {
  return project.variables.over_environment().resolve(written);
}

std::string anchored_path(const std::string& path, const std::string& folder,
                          const graph::Project& project) {
  const std::string local = project.local_path(resolved(path, project));
  if (path.empty() || local.starts_with('/') || local.starts_with("${") || local == ":memory:" ||
      files::is_remote(local))
    return path;
  const bool is_mapped = local != resolved(path, project);
  std::string place = is_mapped ? local : path;
  while (place.starts_with("./")) place.erase(0, 2);
  return std::filesystem::absolute(folder) / place;
}

}  // namespace

PlaceKind kind_of_place(const std::string& written, const graph::Project& project) {
  const std::string place = resolved(written, project);
  const auto has_that_name = [&](const graph::Connection& connection) {
    return equals_ignoring_case(connection.name, place);
  };
  if (std::ranges::any_of(project.connections, has_that_name)) return PlaceKind::Connection;
  // A scheme has two letters at least, unlike a Windows drive.
  const size_t colon = place.find(':');
  const bool is_url = colon != std::string::npos && colon > 1 && place.find('/') > colon &&
                      !place.starts_with("file:") && !files::is_remote(place);
  // Taken for a path, libpq's or ODBC's settings would show their password, or name a folder by it.
  const std::string lower = to_lower(place);
  const bool has_password =
      lower.find("password=") != std::string::npos || lower.find("pwd=") != std::string::npos;
  if (!is_url && has_password) {
    throw Error("bad_url", "a list of connection settings is neither a URL nor a path")
        .help("write it like postgresql://user@host/database, or put odbc: before it");
  }
  return is_url ? PlaceKind::Url : PlaceKind::Path;
}

std::string anchored(const std::string& written, const std::string& folder,
                     const graph::Project& project) {
  if (kind_of_place(written, project) == PlaceKind::Path)
    return anchored_path(written, folder, project);
  const std::string lower = to_lower(written);
  size_t start = 0;
  const auto skip = [&](std::string_view prefix) {
    const bool is_there = lower.compare(start, prefix.size(), prefix) == 0;
    if (is_there) start += prefix.size();
    return is_there;
  };
  skip("jdbc:");
  if (!skip("sqlite:")) return written;
  skip("file:");
  skip("//");
  const size_t end = std::min(written.find('?'), written.size());
  return written.substr(0, start) +
         anchored_path(written.substr(start, end - start), folder, project) + written.substr(end);
}

}  // namespace decant::copy
