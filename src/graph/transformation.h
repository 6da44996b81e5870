#pragma once

#include "graph/document.h"

namespace decant::graph {

/// Where a step's rejected rows go. Each is the row, followed by the named ones of four fields.
struct ErrorHandling {
  std::string target;
  Text count_field;
  Text description_field;
  Text fields_field;
  Text codes_field;
  Text max_errors;
  Text max_percent;
  /// `max_percent` applies once this many rows were read.
  Text min_rows;
};

struct Step : Element {
  Text copies = "1";
  /// Deals rows out to the next steps in turn, instead of copying each row to all of them.
  bool distribute = false;
  /// False for a step that Kettle keeps in the file but not on the canvas.
  bool drawn = true;
  std::optional<ErrorHandling> on_error;
};

struct Hop {
  std::string from;
  std::string to;
  bool enabled = true;
};

/// Steps that run side by side, with rows flowing along the hops.
struct Transformation : Document {
  std::vector<Step> steps;
  std::vector<Hop> hops;
  /// Kettle's "make the transformation database transactional".
  bool unique_connections = false;
};

}  // namespace decant::graph
