#pragma once

#include "base/diagnostic.h"
#include "options/options.h"

namespace decant {

/// Sets the members that a YAML value names. Problems are appended with their lines, and no file.
void read_yaml(const Options& options, const Node& value, std::vector<Diagnostic>& problems);

/// A map with every option, in the order of their declaration.
Node all_as_yaml(const Options& options);

/// The shortest YAML value that turns `defaults`, which is `all_as_yaml` of a new struct, into
/// these.
Node write_yaml(const Options& options, const Node& defaults);

/// The texts of all options with this role, those in lists too. Empty ones are left out.
std::vector<std::string> texts_with_role(const Options& options, Role role);

/// Whether any option has this role, whatever it holds.
bool declares_role(const Options& options, Role role);

}  // namespace decant
