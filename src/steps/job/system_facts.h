#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sdk/step_context.h"

namespace decant {

/// One thing that Get System Info can tell.
struct SystemFact {
  std::string name;    ///< In YAML.
  std::string kettle;  ///< Kettle's code.
  Type type;
  std::function<Value(StepContext&)> value;
};

const std::vector<SystemFact>& system_facts();

}  // namespace decant
