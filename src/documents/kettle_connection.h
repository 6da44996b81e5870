#pragma once

#include "base/node.h"
#include "graph/connection.h"

namespace decant {

/// A `<connection>` element of a transformation, a job, shared.xml or a repository's .kdb file.
graph::Connection read_kettle_connection(const Node& element, const std::string& file);

Node write_kettle_connection(const graph::Connection& connection);

}  // namespace decant
