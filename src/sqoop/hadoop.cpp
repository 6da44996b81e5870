#include "sqoop/hadoop.h"

#include <cstdlib>
#include <filesystem>

#include "files/hdfs/address.h"
#include "files/hdfs/hdfs_volume.h"
#include "files/paths.h"

namespace decant::sqoop {
namespace {

CommandLine::Values site_settings(const char* folder_variable, const char* home_variable,
                                  std::string_view below_home, std::string_view name) {
  const char* folder = std::getenv(folder_variable);
  const char* home = std::getenv(home_variable);
  if (folder == nullptr && home == nullptr) return {};
  const std::string path = folder != nullptr ? message("{}/{}", folder, name)
                                             : message("{}/{}/{}", home, below_home, name);
  return std::filesystem::exists(path) ? files::hdfs::read_site_file(path) : CommandLine::Values();
}

/// Empty for none.
std::string scheme_of(std::string_view path) {
  const size_t colon = path.find(":/");
  return colon < path.find('/') ? to_lower(path.substr(0, colon)) : "";
}

/// A relative path is below the user's home folder, and "hdfs:///a" is on the default cluster.
std::string on_cluster(std::string path, const std::string& home) {
  const std::string cluster(files::origin_of(home));
  if (scheme_of(path).empty()) {
    path = path.starts_with('/') ? cluster + path
                                 : files::child_of(files::hdfs::home_folder(cluster), path);
  }
  const files::hdfs::Address address(path);
  if (address.authority.empty() && files::is_remote(home)) path = cluster + address.path;
  return files::volume_of(path).real_path(path);
}

}  // namespace

std::optional<std::string> setting(const CommandLine& line, std::string_view name) {
  CommandLine::Values all = line.properties;
  all.merge(site_settings("SQOOP_CONF_DIR", "SQOOP_HOME", "conf", "sqoop-site.xml"));
  all.merge(site_settings("HADOOP_CONF_DIR", "HADOOP_HOME", "etc/hadoop", "core-site.xml"));
  const auto found = all.find(name);
  return found != all.end() ? std::optional(found->second) : std::nullopt;
}

bool is_set(const CommandLine& line, std::string_view name, bool otherwise) {
  const std::optional<std::string> value = setting(line, name);
  return value ? equals_ignoring_case(trim(*value), "true") : otherwise;
}

std::string resolve_path(const std::string& written, const CommandLine& line,
                         const graph::Project& project) {
  const std::string home =
      setting(line, "fs.defaultFS").value_or(setting(line, "fs.default.name").value_or(""));
  const std::string mapped = project.local_path(written);
  const bool follows_home = mapped == written && scheme_of(written).empty();
  const std::string& place = follows_home ? home : mapped;
  if (files::is_remote(place)) return on_cluster(mapped, home);
  if (const std::string scheme = scheme_of(place); !scheme.empty() && scheme != "file") {
    throw Error("unsupported_scheme", "{} is on {}, which decant does not reach", written, scheme)
        .note(follows_home ? "fs.defaultFS is " + home : "only local paths and HDFS work")
        .help("for a local folder, write file:///PATH or give -fs file:///");
  }
  std::string path = std::filesystem::absolute(mapped).lexically_normal();
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

}  // namespace decant::sqoop
