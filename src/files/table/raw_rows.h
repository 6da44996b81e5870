#pragma once

#include <functional>
#include <string>

#include "values/column.h"

namespace decant::files {

/// Some rows of a text file, before their types are known.
struct RawRows {
  std::vector<std::string> names;
  /// A String column for each name.
  std::vector<Column> texts;
  /// For each column, whether the format itself marks one of these values as text.
  std::vector<bool> has_strings;
  /// The line on which each row starts.
  std::vector<int64_t> lines;
};

using RawReceiver = std::function<void(RawRows)>;

}  // namespace decant::files
