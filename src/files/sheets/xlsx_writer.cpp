#include <algorithm>
#include <charconv>
#include <ranges>

#include "files/sheets/readers.h"
#include "files/sheets/writers.h"
#include "files/sheets/xlsx_parts.h"

namespace decant::files {
namespace {

using Kind = NewCell::Kind;
using Element = pugi::xml_node;

template <typename Number>
void append_number(Number number, Bytes& out) {
  constexpr size_t kRoom = 32;
  char* start = out.room(kRoom);
  out.advance(std::to_chars(start, start + kRoom, number).ptr - start);
}

/// Texts are written in their cells, so that no table of them has to be kept.
void append_value(const NewCell& cell, Bytes& out) {
  if (cell.kind == Kind::Text) {
    const bool has_margins =
        trim(cell.text).size() < cell.text.size() || cell.text.find('\n') != std::string::npos;
    out.append(has_margins ? R"( t="inlineStr"><is><t xml:space="preserve">)"
                           : R"( t="inlineStr"><is><t>)");
    append_escaped(cell.text, out);
    out.append("</t></is></c>");
  } else if (cell.kind == Kind::Formula) {
    out.append("><f>");
    append_escaped(cell.text, out);
    out.append("</f></c>");
  } else if (cell.kind == Kind::Number || cell.kind == Kind::Boolean) {
    out.append(cell.kind == Kind::Boolean ? R"( t="b"><v>)" : "><v>");
    append_number(cell.number, out);
    out.append("</v></c>");
  } else {
    out.append("/>");
  }
}

struct OldRow {
  Element element;
  std::map<int, Element> cells;
};
using OldRows = std::map<int64_t, OldRow>;

OldRows rows_of(Element sheet) {
  OldRows rows;
  int64_t index = -1;
  for (const Element element : child_named(sheet, "sheetData")) {
    if (without_prefix(element.name()) != "row") continue;
    index = element.attribute("r").as_llong(index + 2) - 1;
    if (index < 0 || rows.contains(index))
      throw damaged_workbook("a sheet's rows are out of order");
    OldRow& row = rows[index] = {element};
    int column = -1;
    for (const Element cell : element) {
      if (without_prefix(cell.name()) != "c") continue;
      column =
          CellPlace::parse(cell.attribute("r").value()).value_or(CellPlace{0, column + 1}).column;
      row.cells[column] = cell;
    }
  }
  return rows;
}

std::optional<int> style_among(const OldRows& rows, CellPlace place) {
  const auto row = rows.find(place.row);
  if (row == rows.end()) return std::nullopt;
  const auto cell = row->second.cells.find(place.column);
  if (cell == row->second.cells.end()) return std::nullopt;
  return cell->second.attribute("s").as_int();
}

class XlsxWriter final : public SheetWriter {
 public:
  explicit XlsxWriter(const SheetChoice& choice) : name_(choice.name), parts_(choice.source) {
    for (const Workbook::Sheet& sheet : parts_.outline().sheets) names_.push_back(sheet.name);
    const SheetPlan plan(choice, names_);
    facts_.from_1904 = parts_.outline().from_1904;
    facts_.is_kept = plan.is_kept;
    part_ =
        plan.is_added ? parts_.add_sheet(choice.name) : parts_.outline().sheet_parts[plan.index];
    if (!plan.is_added && part_.find("worksheets/") == std::string::npos) {
      throw Error("bad_option", "\"{}\" is a chart or a macro, not a sheet of cells", choice.name);
    }
    if (plan.is_kept) {
      sheet_ = parts_.edit(part_);
    } else {
      start_anew(plan);
    }
    if (!child_named(sheet_, "sheetData")) throw damaged_workbook("a sheet has no place for cells");
    const bool hides = plan.model && choice.hides_model && *plan.model != plan.index;
    if (hides) parts_.set_hidden(*plan.model, true);
    if (choice.activates || hides || names_.empty()) {
      parts_.activate(plan.index);
      set_attribute(view(), "tabSelected", "1");
    }
    if (choice.password) protect(*choice.password);
    note_old_rows();
  }

  std::optional<int> style_at(CellPlace place) const override { return style_among(old_, place); }

  std::optional<int> style_in_sheet(const std::string& sheet, CellPlace place) override {
    if (find_sheet({name_}, sheet)) return style_at(place);
    const auto index = find_sheet(names_, sheet);
    if (!index) return std::nullopt;
    pugi::xml_document other;
    other.load_string(parts_.text(parts_.outline().sheet_parts[*index]).c_str());
    return style_among(rows_of(other.document_element()), place);
  }

  std::optional<int> column_style(int column) const override {
    const pugi::xml_attribute style = range_of(column).attribute("style");
    return style ? std::optional(style.as_int()) : std::nullopt;
  }

  int plain_style() const override { return 0; }
  int with_format(int style, const std::string& code) override {
    return parts_.with_format(style, code);
  }

  void set_width(int column, size_t characters) override {
    Element columns = child_named(sheet_, "cols");
    if (!columns) columns = sheet_.insert_child_before("cols", child_named(sheet_, "sheetData"));
    const int number = column + 1;
    Element range = range_of(column);
    if (!range) {
      const Element later =
          columns.find_child([&](Element each) { return each.attribute("min").as_int() > number; });
      range = later ? columns.insert_child_before("col", later) : columns.append_child("col");
    } else {
      if (range.attribute("min").as_int() < number) {
        set_attribute(columns.insert_copy_before(range, range), "max", std::to_string(number - 1));
      }
      if (range.attribute("max").as_int() > number) {
        set_attribute(columns.insert_copy_after(range, range), "min", std::to_string(number + 1));
      }
    }
    set_attribute(range, "min", std::to_string(number));
    set_attribute(range, "max", std::to_string(number));
    set_attribute(range, "width", std::to_string(characters));
    set_attribute(range, "customWidth", "1");
  }

  void push_down_from(int64_t row) override {
    if (row >= facts_.rows) return;
    const auto refers_to_cells = [](Element element) {
      const std::string_view name = without_prefix(element.name());
      return name == "f" || name == "mergeCell" || name == "hyperlink" || name == "tablePart" ||
             name == "legacyDrawing";
    };
    if (sheet_.find_node(refers_to_cells) || parts_.refers_to(name_)) throw cannot_push_down();
    pushed_from_ = row;
    while (old_.lower_bound(row) != old_.end()) pushed_.insert(old_.extract(old_.lower_bound(row)));
  }

  void save(ByteSink& sink) override {
    write_old_rows_before(INT64_MAX);
    const int64_t shift = std::max<int64_t>(end_row_ - pushed_from_, 0);
    for (const auto& [index, row] : pushed_) {
      check_row(index + shift);
      write_old_row(index + shift, row);
    }
    rows_.close();
    const int64_t rows =
        std::max({end_row_, facts_.rows + (pushed_.empty() ? 0 : shift), int64_t{1}});
    const CellPlace last{rows - 1, std::max(end_column_, 1) - 1};
    set_attribute(ensured_child(sheet_, "dimension", {"sheetPr"}), "ref", "A1:" + last.name());
    Element data = child_named(sheet_, "sheetData");
    data.remove_children();
    data.append_child(pugi::node_comment);
    parts_.save(part_, rows_, sink);
  }

 private:
  void start_anew(const SheetPlan& plan) {
    const std::string relations = relations_part(part_);
    parts_.set_hidden(plan.index, false);
    if (!plan.model) {
      sheet_ = parts_.replace(
          part_, message(R"(<worksheet xmlns="{}"><sheetData/></worksheet>)", kSheetNamespace));
      return parts_.remove(relations);
    }
    const std::string& model = parts_.outline().sheet_parts[*plan.model];
    sheet_ = parts_.replace(part_, parts_.text(model));
    if (*plan.model == plan.index) return;
    // These belong to one sheet each.
    for (const char* name : {"drawing", "legacyDrawing", "legacyDrawingHF", "tableParts", "picture",
                             "oleObjects", "controls", "AlternateContent", "customProperties"}) {
      facts_.lacks_drawings =
          sheet_.remove_child(child_named(sheet_, name)) || facts_.lacks_drawings;
    }
    child_named(sheet_, "pageSetup").remove_attribute("r:id");
    child_named(sheet_, "sheetPr").remove_attribute("codeName");
    view().remove_attribute("tabSelected");
    if (!parts_.has(relations_part(model))) return parts_.remove(relations);
    Element links = parts_.replace(relations, parts_.text(relations_part(model)));
    const auto is_inside = [](Element link) {
      return std::string_view(link.attribute("TargetMode").value()) != "External";
    };
    while (const Element link = links.find_child(is_inside)) links.remove_child(link);
  }

  Element view() {
    const Element view = ensured_child(
        ensured_child(sheet_, "sheetViews", {"sheetPr", "dimension"}), "sheetView", {});
    if (!view.attribute("workbookViewId")) set_attribute(view, "workbookViewId", "0");
    return view;
  }

  void protect(const std::string& password) {
    Element protection = ensured_child(sheet_, "sheetProtection", {"sheetData", "sheetCalcPr"});
    protection.remove_attributes();
    set_attribute(protection, "sheet", "1");
    if (!password.empty())
      set_attribute(protection, "password", message("{:04X}", password_verifier(password)));
  }

  void note_old_rows() {
    old_ = rows_of(sheet_);
    for (const auto& [index, row] : old_) {
      facts_.rows = index + 1;
      for (const auto& [column, cell] : row.cells) {
        end_column_ = std::max(end_column_, column + 1);
        if (cell.first_child()) note_filled({index, column});
      }
    }
  }

  Element range_of(int column) const {
    return child_named(sheet_, "cols").find_child([&](Element range) {
      return range.attribute("min").as_int() <= column + 1 &&
             column < range.attribute("max").as_int();
    });
  }

  void append_cell(CellPlace place, const NewCell& cell) {
    while (std::ssize(column_names_) <= place.column)
      column_names_.push_back(column_name(static_cast<int>(column_names_.size())));
    xml_.append(R"(<c r=")");
    xml_.append(column_names_[place.column]);
    append_number(place.row + 1, xml_);
    if (cell.style != 0) {
      xml_.append(R"(" s=")");
      append_number(cell.style, xml_);
    }
    xml_.append('"');
    append_value(cell, xml_);
  }

  void write_row(CellPlace first, std::span<const NewCell> cells) override {
    write_old_rows_before(first.row);
    if (const auto old = old_.find(first.row); old != old_.end()) {
      for (const NewCell& cell : cells) {
        merge(first, cell, old->second);
        ++first.column;
      }
      return write_old_rows_before(first.row + 1);
    }
    xml_.clear();
    xml_.append(R"(<row r=")");
    append_number(first.row + 1, xml_);
    xml_.append(R"(">)");
    for (const NewCell& cell : cells) {
      if (cell.kind > Kind::Blank || cell.style != 0) append_cell(first, cell);
      ++first.column;
    }
    xml_.append("</row>");
    rows_.write(xml_.view());
  }

  void merge(CellPlace place, const NewCell& cell, OldRow& row) {
    Element& old = row.cells[place.column];
    if (old && cell.kind == Kind::Unchanged)
      return set_attribute(old, "s", std::to_string(cell.style));
    if (std::string_view(child_named(old, "f").attribute("ref").value()).find(':') !=
        std::string_view::npos) {
      throw overwrites_shared_formula(place);
    }
    row.element.remove_child(old);
    xml_.clear();
    append_cell(place, cell);
    row.element.append_buffer(xml_.data(), xml_.size(), pugi::parse_default | pugi::parse_ws_pcdata,
                              pugi::encoding_utf8);
    old = row.element.last_child();
  }

  void write_old_rows_before(int64_t end) {
    for (; !old_.empty() && old_.begin()->first < end; old_.erase(old_.begin())) {
      write_old_row(old_.begin()->first, old_.begin()->second);
    }
  }

  void write_old_row(int64_t index, const OldRow& row) {
    Element element = row.element;
    set_attribute(element, "r", std::to_string(index + 1));
    element.remove_attribute("spans");
    for (const auto& [column, cell] : std::views::reverse(row.cells)) {
      set_attribute(element.prepend_move(cell), "r", CellPlace{index, column}.name());
    }
    xml_.clear();
    print_xml(element, xml_);
    rows_.write(xml_.view());
  }

  std::string name_;
  XlsxParts parts_;
  std::vector<std::string> names_;
  std::string part_;
  Element sheet_;
  /// The sheet's own rows that are not written yet.
  OldRows old_;
  OldRows pushed_;
  int64_t pushed_from_ = 0;
  std::vector<std::string> column_names_;
  Bytes xml_;
  ScratchFile rows_;
};

}  // namespace

std::unique_ptr<SheetWriter> open_xlsx_sheet(const SheetChoice& choice) {
  return std::make_unique<XlsxWriter>(choice);
}

}  // namespace decant::files
