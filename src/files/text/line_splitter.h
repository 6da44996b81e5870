#pragma once

#include <span>

#include "files/charset.h"
#include "files/text/cells.h"

namespace decant::files {

/// Appends `cells.width` texts, cut from a line as Kettle's Text file input cuts them. Further
/// values are dropped. Returns how many the line has, counting no further than one too many.
size_t split_kettle_line(std::string_view line, const Dialect& dialect, Cells& cells);

/// Whether a quoted value is still open at the end of a line that may start inside one.
bool ends_inside_quotes(std::string_view line, bool starts_inside, const Dialect& dialect);

/// Where a value lies on a line of fixed width, from 0.
struct Extent {
  size_t position = 0;
  size_t length = 0;
};

/// Appends a text for each extent, which counts characters as Java does.
void split_by_characters(std::string_view line, std::span<const Extent> extents, Cells& cells);
/// The same where they count bytes in the recoder's character set.
void split_by_bytes(std::string_view line, std::span<const Extent> extents, Recoder& recoder,
                    Cells& cells);

}  // namespace decant::files
