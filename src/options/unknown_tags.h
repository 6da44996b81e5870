#pragma once

#include "options/options.h"

namespace decant {

struct UnknownTag {
  /// From the element, in lower case: "file/name".
  std::string path;
  int line = 0;
};

/// The tags of a Kettle element that hold text, and that no option reads, refuses or passes over.
/// Each path comes once.
std::vector<UnknownTag> unknown_tags(const Options& options, const Node& element);

}  // namespace decant
