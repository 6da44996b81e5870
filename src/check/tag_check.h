#pragma once

#include "documents/document.h"

namespace decant {

/// A note for each tag of a Kettle step or job entry that its type knows nothing of.
std::vector<Diagnostic> note_unknown_tags(const AnyDocument& document);

}  // namespace decant
