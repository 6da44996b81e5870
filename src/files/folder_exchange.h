#pragma once

#include "files/journal.h"

namespace decant::files {

/// Does at one instant the renames and removals that concern a folder's own files: it fills `spare`
/// with hard links, and exchanges the two. Where that cannot be done, the folder stays as it is.
/// Either way the caller is left to delete `spare`, and may do all the intents again.
void exchange_folder(const std::string& folder, const std::string& spare,
                     const std::vector<Intent>& intents);

}  // namespace decant::files
