#pragma once

#include <span>

#include "files/file_system.h"
#include "sdk/scope.h"

// Files that a step found by a path or pattern with a blank variable. Reading them does no harm,
// and Kettle files rely on it, but they may not be the files that were meant. Their names travel in
// rows, results and variables, so the process remembers them, and whatever deletes or moves asks.

namespace decant {

/// Remembers the files if one of the texts that found them has a variable without a value.
void doubt_if_found_by_blank(const std::vector<Text>& texts, std::span<const files::FileInfo> found,
                             const Scope& scope);

/// Throws "unset_variable" for the path of such a file or folder.
void refuse_doubtful(const std::string& path);
/// The same, and for a folder that holds one.
void refuse_doubtful_within(const std::string& path);

}  // namespace decant
