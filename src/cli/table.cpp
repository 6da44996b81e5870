#include "cli/table.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "base/text.h"

namespace decant::cli {
namespace {

/// Calls `visit` with each character and its bytes, until it returns false.
template <typename Visit>
void each_character(std::string_view text, const Visit& visit) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t next = 0; next < text.size();) {
    const size_t start = next;
    UChar32 code = 0;
    U8_NEXT(bytes, next, text.size(), code);  // NOLINT(bugprone-inc-dec-in-conditions)
    if (!visit(code, text.substr(start, next - start))) return;
  }
}

/// In a terminal's columns.
size_t width_of(std::string_view text) {
  size_t width = 0;
  each_character(text, [&](UChar32 code, std::string_view /*bytes*/) {
    const int kind = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
    if (u_charType(code) != U_NON_SPACING_MARK) {
      width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
    }
    return true;
  });
  return width;
}

std::string printable(std::string_view text, size_t widest) {
  std::string shown;
  size_t width = 0;
  each_character(text, [&](UChar32 code, std::string_view bytes) {
    std::string piece(bytes);
    if (code == '\n' || code == '\r' || code == '\t') {
      piece = code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else if (code < 0 || u_isISOControl(code) != 0) {
      piece = message("\\x{:02x}", static_cast<uint8_t>(bytes.back()));
    }
    width += width_of(piece);
    shown += width > widest ? "…" : piece;
    return width <= widest;
  });
  return shown;
}

}  // namespace

void Table::add(const std::vector<std::string>& cells, size_t widest) {
  auto& row = rows_.emplace_back();
  for (const std::string& cell : cells) row.push_back(printable(cell, widest));
  row.resize(headings_.size());
}

std::string Table::render() const {
  std::vector<std::string> titles;
  std::vector<std::string> rules;
  for (size_t i = 0; i < headings_.size(); ++i) {
    titles.push_back(printable(headings_[i].text, std::string::npos));
    size_t width = width_of(titles.back());
    for (const auto& row : rows_) width = std::max(width, width_of(row[i]));
    rules.emplace_back(width, '-');
  }
  std::string text;
  const auto add_line = [&](const std::vector<std::string>& cells) {
    std::string line;
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string padding(rules[i].size() - width_of(cells[i]), ' ');
      line += (headings_[i].align_right ? padding + cells[i] : cells[i] + padding) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  };
  add_line(titles);
  add_line(rules);
  for (const auto& row : rows_) add_line(row);
  return text;
}

}  // namespace decant::cli
