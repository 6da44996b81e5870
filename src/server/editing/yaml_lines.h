#pragma once

#include <string>

#include "base/node.h"

namespace decant::server {

/// The text of a YAML file whose tree, `before`, has become `after`. A node of `after` stands for
/// the one of `before` that has its line. Only changed nodes are written anew, and no comment is
/// lost. Throws "cannot_patch" where the result would not read back as `after`.
std::string revise_yaml_text(const std::string& text, const Node& before, const Node& after);

}  // namespace decant::server
