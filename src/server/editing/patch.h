#pragma once

#include "server/editing/source.h"

// Each gives the text of a file with the changes that lead from its own drawing, `before`, to
// `after`. All else keeps its bytes. They throw for a change that the file cannot hold.

namespace decant::server {

std::string patch_kettle(const Source& source, const Node& before, const Node& after);
std::string patch_yaml(const Source& source, const Node& before, const Node& after);

}  // namespace decant::server
