#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace decant::plugins {

struct Plugin {
  std::string file;
  std::string name;
  std::string version;
  /// The YAML names of its steps and job entries.
  std::vector<std::string> types;
  /// Why it was refused; then none of its types is there.
  std::optional<Diagnostic> problem;
};

/// The libraries that $DECANT_PLUGINS names, and those in `plugins/` of decant's home folder. The
/// first call loads them and registers their types, so make it before any thread starts.
const std::vector<Plugin>& load_plugins();

}  // namespace decant::plugins
