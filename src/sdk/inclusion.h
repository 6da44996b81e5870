#pragma once

#include <functional>
#include <memory>

#include "base/variables.h"
#include "graph/transformation.h"
#include "values/schema.h"

namespace decant {

/// A transformation whose steps run in the place of one step, and commit with the rest of the run.
struct Inclusion {
  /// One stream into or out of it.
  struct Port {
    /// The step beside the including one. Without a name, all that no other port names.
    std::string outer;
    /// The step of the included transformation.
    std::string inner;
    /// Gives the stream's fields the names that they have on the other side.
    std::function<SchemaPtr(const Schema&)> rename;
  };

  std::shared_ptr<const graph::Transformation> transformation;
  Variables variables;
  Variables::Map parameters;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

}  // namespace decant
