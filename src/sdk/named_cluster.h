#pragma once

#include "sdk/scope.h"

namespace decant {

/// The address that "hc://NAME/path" stands for, and any other path as it is. The cluster is the
/// project's connection "hc://NAME", or else in Kettle's metastore, or else embedded in the file.
std::string without_cluster_name(const std::string& path, const Scope& scope);

/// The path of a Hadoop step or entry, which names its cluster apart: as in Kettle, the cluster
/// takes the place of a server that is written in the path. Variables stay unresolved.
Text on_cluster(const Text& path, const std::string& cluster, const Scope& scope);

/// Empties what Kettle's dialogs write in the place of a cluster, such as "LOCAL-SOURCE-FILE-0".
void drop_cluster_mark(std::string& cluster);

}  // namespace decant
