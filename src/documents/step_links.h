#pragma once

#include "graph/transformation.h"

namespace decant {

/// The hops that a step's options imply.
struct Links {
  bool is_source = false;
  std::vector<std::string> infos;
  std::vector<std::string> targets;
};

Links links_of(const graph::Step& step);

}  // namespace decant
