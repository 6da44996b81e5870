#pragma once

#include <string>

#include "base/node.h"

namespace decant {

/// The one document of a YAML file. Throws "bad_yaml" with the line, for a repeated key too.
Node read_yaml_file(const std::string& path);
/// The same for a text. Errors give `path` as its place.
Node read_yaml_text(const std::string& text, const std::string& path);

std::string write_yaml_text(const Node& root);

}  // namespace decant
