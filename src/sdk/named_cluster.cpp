#include "sdk/named_cluster.h"

#include "base/percent.h"
#include "files/hdfs/named_cluster.h"
#include "files/paths.h"
#include "graph/document.h"
#include "graph/project.h"

namespace decant {
namespace {

using files::hdfs::kClusterScheme;

/// Empty for one without HDFS.
std::optional<std::string> find_cluster(const std::string& name, const Scope& scope) {
  const std::string key = message("{}{}", kClusterScheme, name);
  if (std::string mapped = scope.project().local_path(key); mapped != key) return mapped;
  for (const graph::Connection& connection : scope.project().connections) {
    if (connection.name == key) return scope.variables().over_environment().resolve(connection.url);
  }
  const Variables& variables = scope.variables();
  const std::string folder = variables.get("PENTAHO_METASTORE_FOLDER")
                                 .value_or(variables.get("user.home").value_or("") + "/.pentaho");
  if (const auto stored = files::hdfs::stored_cluster(folder, name)) {
    return scope.resolve(files::hdfs::url_of_cluster(*stored));
  }
  for (const graph::Connection& connection : scope.document().connections) {
    if (connection.name == key) return scope.resolve(connection.url);
  }
  return std::nullopt;
}

}  // namespace

std::string without_cluster_name(const std::string& path, const Scope& scope) {
  if (!path.starts_with(kClusterScheme)) return path;
  const std::string_view origin = files::origin_of(path);
  const std::string name = percent_decoded(origin.substr(kClusterScheme.size()));
  std::string url = find_cluster(name, scope).value_or("");
  if (url.empty()) {
    throw Error("unknown_connection", "there is no named cluster \"{}\" with HDFS", name)
        .help(message("say where it is: --map-path 'hc://{}=hdfs://HOST:PORT', or \"paths\" in "
                      "decant.yaml",
                      name));
  }
  if (url.find("${") != std::string::npos) {
    throw Error("unset_variable", "the cluster \"{}\" is at {}, and that variable is not set", name,
                url)
        .help("set it with -p NAME=VALUE");
  }
  if (url.ends_with('/') && !url.ends_with("//")) url.pop_back();
  return scope.project().local_path(url + path.substr(origin.size()));
}

Text on_cluster(const Text& path, const std::string& cluster, const Scope& scope) {
  if (cluster.empty() || path.empty()) return path;
  const std::string resolved = scope.resolve(path);
  const std::string named = message("{}{}", kClusterScheme, cluster);
  if (scope.project().local_path(resolved) != resolved) return path;
  // Kettle takes a bare path for a local one when it does not know the cluster.
  if (files::origin_of(resolved).empty()) {
    return message("{}{}{}", named, resolved.starts_with('/') ? "" : "/", path.raw);
  }
  // An address that comes out of a variable stays.
  const bool names_server = path.raw.starts_with("hdfs://") || path.raw.starts_with(kClusterScheme);
  if (!names_server || find_cluster(cluster, scope).value_or("").empty()) return path;
  const std::string_view origin = files::origin_of(path.raw);
  // In "hdfs://host${FOLDER}/a", the server ends within the variable.
  if (scope.resolve(std::string(origin)) != files::origin_of(resolved)) {
    return named + resolved.substr(files::origin_of(resolved).size());
  }
  return named + path.raw.substr(origin.size());
}

void drop_cluster_mark(std::string& cluster) {
  for (const std::string_view mark : {"-SOURCE-FILE-", "-DEST-FILE-"}) {
    if (cluster.find(mark) != std::string::npos) cluster.clear();
  }
  if (cluster == "<Static>" || cluster == "Local") cluster.clear();
}

}  // namespace decant
