#include "files/sheets/xlsx_outline.h"

#include <algorithm>

#include "base/number_text.h"
#include "files/sheets/readers.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

constexpr size_t kEscapeLength = 7;

/// The UTF-16 unit whose escape the text starts with.
std::optional<char16_t> escaped_unit(std::string_view text) {
  if (text.size() < kEscapeLength || !text.starts_with("_x") || text[6] != '_') return std::nullopt;
  return read_whole<uint16_t>(text.substr(2, 4), 16);
}

struct OutlineReader : PartReader {
  XlsxOutline* outline = nullptr;
  std::vector<Package::Relation> relations;

  void start(std::string_view name, XmlAttributes attributes) override {
    if (name == "workbookPr" && !attributes["date1904"].empty()) {
      outline->from_1904 = attributes["date1904"] == "1" || attributes["date1904"] == "true";
    }
    if (name != "sheet") return;
    const auto relation = std::ranges::find(relations, attributes["id"], &Package::Relation::id);
    // Excel lists old macro modules as sheets without a part.
    outline->sheet_parts.push_back(relation == relations.end() ? "" : relation->part);
    const std::string_view state = attributes["state"];
    outline->sheets.push_back(
        {std::string(attributes["name"]), !state.empty() && state != "visible"});
    unescape_cell_text(outline->sheets.back().name);
  }
};

}  // namespace

XlsxOutline::XlsxOutline(const Package& package)
    : workbook(related_part(package.relations(""), "officeDocument")) {
  OutlineReader reader;
  reader.outline = this;
  reader.relations = package.relations(workbook);
  styles = related_part(reader.relations, "styles");
  shared_strings = related_part(reader.relations, "sharedStrings");
  calculation_order = related_part(reader.relations, "calcChain");
  if (!workbook.empty()) package.read_xml(workbook, reader);
  if (sheets.empty())
    throw Error("not_a_workbook", "the file is a document without sheets, not a workbook");
}

void unescape_cell_text(std::string& text) {
  for (size_t at = 0; (at = text.find("_x", at)) != std::string::npos;) {
    std::u16string units;
    size_t end = at;
    for (; const auto unit = escaped_unit(std::string_view(text).substr(end));
         end += kEscapeLength) {
      units += *unit;
    }
    const std::string plain = to_utf8(units);
    text.replace(at, end - at, plain);
    at += std::max<size_t>(plain.size(), 1);
  }
}

void append_escaped(std::string_view text, Bytes& out) {
  for (; !text.empty(); text.remove_prefix(1)) {
    const char byte = text.front();
    const bool is_control = static_cast<uint8_t>(byte) < ' ' && byte != '\n' && byte != '\t';
    if (byte == '<' || byte == '>' || byte == '&') {
      out.append(message("&#{};", static_cast<int>(byte)));
    } else if (is_control || (byte == '_' && escaped_unit(text))) {
      out.append(message("_x{:04X}_", static_cast<int>(byte)));
    } else if (byte == '\xEF' && (text.starts_with("\uFFFE") || text.starts_with("\uFFFF"))) {
      out.append(text[2] == '\xBE' ? "_xFFFE_" : "_xFFFF_");
      text.remove_prefix(2);
    } else {
      out.append(byte);
    }
  }
}

}  // namespace decant::files
