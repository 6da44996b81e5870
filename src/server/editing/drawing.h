#pragma once

#include <map>

#include "sdk/element_type.h"
#include "server/editing/nodes.h"
#include "server/editing/source.h"

// A drawing is what the page sees of a file, and sends back edited.
// designer/src/document/drawing.ts gives its shape. Each element, hop, note, parameter and
// connection that came from the file has an `origin`: its place among its kind there. Saving
// compares the two drawings, and changes only the parts of the file where they differ.

namespace decant::server {

Node drawing_of(const Source& source);

/// Null for a type that decant does not have.
const ElementType* type_in(const Node& drawing, const Node& element);

std::optional<size_t> origin_of(const Node& item);
/// The item of the unedited drawing that this one came from; a Null node for a new one.
const Node& original_of(const Node& item, Nodes before);

/// The elements' names by their ids.
std::map<std::string, std::string> names_by_id(const Node& drawing);

/// The word for a job's hop, in a drawing and in YAML.
const char* follow_key(graph::Follow follow);

graph::Connection connection_from(const Node& drawn);

}  // namespace decant::server
