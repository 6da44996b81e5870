#pragma once

#include "files/hdfs/settings.h"

/// Kettle's named clusters, each a set of properties such as "hdfsHost".
namespace decant::files::hdfs {

/// How a path on a named cluster begins, and the name of the connection that holds one in a file.
constexpr std::string_view kClusterScheme = "hc://";

/// "hdfs://user@host:port", with any variables left in it. Empty for a cluster without HDFS.
std::string url_of_cluster(const Properties& cluster);
/// The other way.
Properties cluster_of_url(std::string_view url);

/// The cluster of that name in the folder that holds Kettle's "metastore".
std::optional<Properties> stored_cluster(const std::string& folder, std::string_view name);

}  // namespace decant::files::hdfs
