#pragma once

#include <cstdint>
#include <string>

namespace decant::state {

/// A position as a target keeps it, beside the rows that it accounts for.
struct StoredPosition {
  /// Says which source, and into which table.
  std::string key;
  /// Goes up by one with each commit; 0 when nothing is stored.
  int64_t revision = 0;
  /// Printable ASCII with line breaks, up to many megabytes.
  std::string text;
};

}  // namespace decant::state
