#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/node.h"
#include "graph/connection.h"
#include "graph/logging.h"

namespace decant::graph {

struct Position {
  int x = 0;
  int y = 0;
};

struct Parameter {
  std::string name;
  std::string default_value;
  std::string description;
};

/// A text on the canvas.
struct Note {
  std::string text;
  Position position;
  int width = 0;
  int height = 0;
};

/// What steps and job entries have in common.
struct Element {
  std::string name;
  std::string description;
  /// As the file names it: "SortRows" in Kettle's syntax, "sort" in YAML's.
  std::string type;
  Syntax syntax = Syntax::Yaml;
  /// The whole XML element, or the YAML map of options. The type's declaration reads it.
  Node settings;
  std::optional<Position> position;
  Location location;
};

/// What transformations and jobs have in common.
struct Document {
  std::string name;
  std::string description;
  /// As Kettle wrote them.
  std::string modified_user;
  std::string modified_date;
  /// The path that it was read from, as the user gave it.
  std::string file;
  /// Its folder in a Kettle repository, such as "/sales".
  std::string repository_folder;
  /// Whether values behave as in Kettle. True of every Kettle file, and of YAML that says so.
  bool kettle_behaviour = false;
  std::vector<Parameter> parameters;
  std::vector<Connection> connections;
  Text shared_objects_file;
  Logging logging;
  std::vector<Note> notes;
  /// What the file asks for that no graph can hold. One of severity Error stops a run.
  std::vector<Diagnostic> problems;
};

}  // namespace decant::graph
