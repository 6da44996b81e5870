#pragma once

#include "base/node.h"
#include "copy/spec.h"

namespace decant::copy {

/// From a document with the keys `decant` and `copy`; others are the caller's to allow or refuse.
/// Paths stay as they are written. Throws with the file and the line.
CopySpec read_spec(const Node& root, const std::string& file);

/// That document, without what is at its default.
Node write_spec(const CopySpec& spec);

}  // namespace decant::copy
