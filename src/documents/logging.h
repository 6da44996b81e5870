#pragma once

#include "graph/document.h"

namespace decant {

// In a Kettle file, `info` is <info> in a transformation and the root in a job.

graph::Logging read_kettle_logging(const Node& info, bool is_job);
void write_kettle_logging(const graph::Logging& logging, bool is_job, Node& info);

/// Reads the value of the key `logging`. Throws the first problem.
graph::Logging read_yaml_logging(const Node& value, const std::string& file);
/// That value, without children when nothing is logged.
Node write_yaml_logging(graph::Logging logging);

}  // namespace decant
