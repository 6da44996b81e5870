#pragma once

#include <string>

namespace decant {

/// The JSON Schema of YAML pipelines, for editors. It comes from the types' declarations.
std::string yaml_schema();

}  // namespace decant
