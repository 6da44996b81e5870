#pragma once

#include <string>

#include "graph/project.h"

// The source or the target of a copy, as the user wrote it.

namespace decant::copy {

enum class PlaceKind { Connection, Url, Path };

/// Once its variables are resolved.
PlaceKind kind_of_place(const std::string& written, const graph::Project& project);

/// The same place from any working folder: a relative path, SQLite's too, is taken from `folder`.
/// Variables stay as they are written.
std::string anchored(const std::string& written, const std::string& folder,
                     const graph::Project& project);

}  // namespace decant::copy
