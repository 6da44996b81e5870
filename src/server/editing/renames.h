#pragma once

#include "server/editing/tag.h"

// The page carries a new name of a step or a connection into the options that it has forms for.
// These carry it into the parts of a file that a drawing does not show. Call them on the unedited
// file.

namespace decant::server {

/// Into log tables, error handling that is switched off, and elements of types that decant lacks.
void follow_kettle_renames(const Node& before, const Node& after, Tag& root);

/// Into `logging`.
void follow_yaml_renames(const Node& before, const Node& after, Node& root);

}  // namespace decant::server
