#pragma once

#include "base/diagnostic.h"
#include "options/options.h"

namespace decant {

/// Sets the members from a Kettle element. Problems are appended with their lines, and no file.
void read_kettle(const Options& options, const Node& element, std::vector<Diagnostic>& problems);

/// Adds the members' tags to a Kettle element. Throws for a value that Kettle has no tag for.
void write_kettle(const Options& options, Node& element);

}  // namespace decant
