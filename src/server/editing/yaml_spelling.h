#pragma once

#include <string>
#include <vector>

#include "base/node.h"

namespace decant::server {

using Lines = std::vector<std::string>;

/// Where a node stands in a YAML file.
struct YamlPlace {
  size_t indent = 0;
  /// 1 for a key of the root.
  int depth = 0;
  bool is_item = false;
};

/// The lines of one key with its value, or of one item of a list, as a person would write them.
Lines spell_yaml(const Node& node, const YamlPlace& place);

}  // namespace decant::server
