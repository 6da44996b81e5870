#pragma once

#include "files/sheets/package.h"
#include "files/sheets/workbook.h"

namespace decant::files {

/// Which parts of an xlsx package hold what. A part that it lacks has an empty name.
struct XlsxOutline {
  XlsxOutline() = default;
  explicit XlsxOutline(const Package& package);

  std::string workbook;
  std::string styles;
  std::string shared_strings;
  std::string calculation_order;
  std::vector<Workbook::Sheet> sheets;
  std::vector<std::string> sheet_parts;
  bool from_1904 = false;
};

/// A cell's text spells as _x000D_ what XML cannot hold.
void unescape_cell_text(std::string& text);
/// Appends a cell's text as XML.
void append_escaped(std::string_view text, Bytes& out);

}  // namespace decant::files
