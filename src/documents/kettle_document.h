#pragma once

#include "documents/document.h"

namespace decant {

/// The graph of a `<transformation>` or `<job>` element.
AnyDocument read_kettle_document(const Node& root, const std::string& file);

/// The reverse. Steps and entries that came from YAML are written through their declarations.
Node write_kettle_document(const AnyDocument& document);

}  // namespace decant
