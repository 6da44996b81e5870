#pragma once

#include <string>
#include <variant>

#include "graph/job.h"
#include "graph/transformation.h"

namespace decant {

using AnyDocument = std::variant<graph::Transformation, graph::Job>;

/// Reads a Kettle or YAML file. Throws when it is unreadable or is neither a transformation nor a
/// job. Whether decant can run its steps is not looked at here.
AnyDocument load_document(const std::string& path);

const graph::Document& common_part(const AnyDocument& document);

}  // namespace decant
