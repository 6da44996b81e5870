#pragma once

#include "base/node.h"

namespace decant::server {

/// Makes the hops of a YAML pipeline those of the drawing `after`. The items of `root` are that
/// drawing's elements already, and `ids` names them in their order. A hop that the order of the
/// items implies is not written out.
void revise_yaml_hops(const Node& before, const Node& after, const std::vector<std::string>& ids,
                      const std::string& path, Node& root);

}  // namespace decant::server
