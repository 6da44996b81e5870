#pragma once

#include "graph/document.h"

namespace decant {

/// Whether a key of metadata injection sets a tag of this step's Kettle element. Such a tag has no
/// option to itself: it is a switch, one of several that make an option, or one that is passed
/// over.
bool names_a_tag(const graph::Element& step, std::string_view key);

/// Sets that tag. Call it before the step's options are read. An empty value changes nothing.
void inject_tag(graph::Element& step, std::string_view key, const std::vector<std::string>& values);

}  // namespace decant
