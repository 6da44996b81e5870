#pragma once

#include "base/node.h"
#include "graph/connection.h"

namespace decant {

/// The named clusters that a Kettle file embeds, each as a connection "hc://NAME" with a URL.
std::vector<graph::Connection> read_kettle_clusters(const Node& root, const std::string& file);

/// Embeds a connection of that kind, and returns false for any other.
bool write_kettle_cluster(const graph::Connection& connection, Node& root);

}  // namespace decant
