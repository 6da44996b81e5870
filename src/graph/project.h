#pragma once

#include <string>
#include <vector>

#include "graph/connection.h"

namespace decant::graph {

struct PathMap {
  std::string from;
  std::string to;
};

/// What surrounds the files: decant.yaml, Kettle's own settings, and the command line.
struct Project {
  /// Java's system properties, kettle.properties, and `parameters`.
  Variables variables;
  /// From decant.yaml and -p. They are variables too, but unlike those they outrank a default.
  Variables::Map parameters;
  std::vector<PathMap> path_maps;
  /// From decant.yaml and --connection. Each takes the place of a file's own of the same name.
  std::vector<Connection> connections;
  /// The data sources of simple-jndi.
  std::vector<Connection> jndi;
  /// Kettle's settings folder, which holds shared.xml and repositories.xml.
  std::string kettle_folder;
  /// The root folder of a Kettle file repository, if one is in use.
  std::string repository;
  std::string zone = "UTC";
  std::string locale = "en_US";
  std::string charset = "UTF-8";
  std::string line_end = "\n";

  /// Sets it as a variable too.
  void set_parameter(const std::string& name, const std::string& value) {
    variables.set(name, value);
    parameters[name] = value;
  }

  /// A path from a file, its variables resolved, as this machine spells it: path maps are applied,
  /// `file:` URLs become paths, and Windows' backslashes become slashes.
  /// Throws "windows_path" for a drive or share that no map covers.
  std::string local_path(std::string_view path) const;
};

}  // namespace decant::graph
