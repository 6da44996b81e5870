// FreeXL cannot do this job: it gives nothing for a formula, and a number for a boolean.

#include <algorithm>
#include <map>
#include <utility>

#include "files/sheets/biff.h"
#include "files/sheets/readers.h"

namespace decant::files {
namespace {

using biff::Record;
using Kind = Cell::Kind;

/// A number that is packed into 30 bits and two flags.
double from_rk(uint32_t packed) {
  const double number = (packed & 2) != 0 ? static_cast<int32_t>(packed) >> 2
                                          : std::bit_cast<double>(uint64_t{packed & ~3U} << 32);
  return (packed & 1) != 0 ? number / 100 : number;
}

Cell boolean_or_error(uint8_t value, bool is_error) {
  if (!is_error) return {.kind = Kind::Boolean, .number = value != 0 ? 1.0 : 0.0};
  constexpr std::pair<uint8_t, const char*> kErrors[] = {
      {0, "#NULL!"}, {7, "#DIV/0!"}, {15, "#VALUE!"}, {23, "#REF!"}, {29, "#NAME?"}, {36, "#NUM!"}};
  for (const auto& [code, text] : kErrors) {
    if (code == value) return {.kind = Kind::Error, .text = text};
  }
  return {.kind = Kind::Error, .text = "#N/A"};
}

std::string charset_of_page(int page) {
  if (page == 10'000 || page == 32'768) return "macintosh";
  return page == 367 || page == 1200 || page == 32'769 ? "windows-1252" : message("cp{}", page);
}

class XlsWorkbook final : public Workbook {
 public:
  XlsWorkbook(const std::string& path, const XlsText& text) : narrow_charset_(text.narrow_charset) {
    const CompoundFile file = CompoundFile::read(path);
    stream_ = file.stream(biff::workbook_entry(file));
    const biff::Records globals = biff::read_substream(stream_, 0);
    if (globals[0].word(0) != biff::kVersion8) {
      const auto page = std::ranges::find(globals, biff::kCodePage, &Record::id);
      charset_ = text.charset.empty()
                     ? charset_of_page(page == globals.end() ? 1252 : page->word(0))
                     : text.charset;
    }
    for (const Record& record : globals) note_global(record);
  }

  void read(size_t sheet, const RowVisitor& visit) override {
    // A file may hold its cells in any order.
    std::map<int64_t, SheetRow> rows;
    int depth = 0;
    Cell* awaits_text = nullptr;
    for (const Record& record : biff::read_substream(stream_, offsets_[sheet])) {
      depth += (record.id == biff::kBof ? 1 : 0) - (record.id == biff::kEof ? 1 : 0);
      if (depth != 1) continue;
      if (record.id == biff::kString && awaits_text != nullptr) {
        std::exchange(awaits_text, nullptr)->text = cell_text(record, 0);
      } else if (record.id == biff::kRow || record.id == biff::kBlank ||
                 record.id == biff::kMulBlank) {
        rows[record.word(0)];
      } else if (record.id == biff::kMulRk) {
        awaits_text = nullptr;
        add_numbers(record, rows[record.word(0)].cells);
      } else if (Cell cell = cell_in(record); cell.kind != Kind::Empty) {
        cell.column = record.word(2);
        Cell& kept = rows[record.word(0)].cells.emplace_back(std::move(cell));
        awaits_text = record.id == biff::kFormula && kept.kind == Kind::Text ? &kept : nullptr;
      }
    }
    for (auto& [index, row] : rows) {
      row.index = index;
      std::ranges::stable_sort(row.cells, {}, &Cell::column);
      if (!visit(row)) return;
    }
  }

 private:
  std::string text_in(const Record& record, size_t offset, size_t length_bytes) const {
    return biff::StringReader(record, offset, charset_).read(length_bytes);
  }

  std::string cell_text(const Record& record, size_t offset) const {
    return biff::StringReader(record, offset, charset_).read(2, narrow_charset_);
  }

  void note_global(const Record& record) {
    if (record.id == biff::kDate1904) {
      from_1904_ = record.word(0) != 0;
    } else if (record.id == biff::kFormat) {
      codes_[record.word(0)] = text_in(record, 2, charset_.empty() ? 2 : 1);
    } else if (record.id == biff::kXf) {
      looks_.push_back(NumberLook::of(record.word(2), codes_[record.word(2)]));
    } else if (record.id == biff::kBoundSheet && record.word(4) >> 8 == 0) {
      offsets_.push_back(number_at<uint32_t>(record.data, 0));
      sheets_.push_back({text_in(record, 6, 1), (record.word(4) & 3) != 0});
    } else if (record.id == biff::kSst) {
      biff::StringReader reader(record, 8);
      const auto count = number_at<uint32_t>(record.data, 4);
      while (strings_.size() < count && !reader.at_end())
        strings_.push_back(reader.read(2, narrow_charset_));
    }
  }

  Cell number_cell(double number, size_t style) const {
    return (style < looks_.size() ? looks_[style] : NumberLook()).cell(number, from_1904_);
  }

  void add_numbers(const Record& record, std::vector<Cell>& cells) const {
    int column = record.word(2);
    for (size_t at = 4; at + 6 < record.data.size(); at += 6) {
      cells.push_back(
          number_cell(from_rk(number_at<uint32_t>(record.data, at + 2)), record.word(at)));
      cells.back().column = column++;
    }
  }

  Cell result_of(const Record& formula) const {
    if (formula.word(12) != 0xFFFF)
      return number_cell(number_at<double>(formula.data, 6), formula.word(4));
    const char kind = formula.data[6];
    return kind == 1 || kind == 2 ? boolean_or_error(formula.data[8], kind == 2) : Cell{Kind::Text};
  }

  Cell cell_in(const Record& record) const {
    switch (record.id) {
      case biff::kNumber:
        return number_cell(number_at<double>(record.data, 6), record.word(4));
      case biff::kRk:
        return number_cell(from_rk(number_at<uint32_t>(record.data, 6)), record.word(4));
      case biff::kBoolErr:
        return boolean_or_error(record.word(6) & 0xFF, record.word(6) >> 8 != 0);
      case biff::kLabel:
      case biff::kRString:
        return {.kind = Kind::Text, .text = cell_text(record, 6)};
      case biff::kFormula:
        return result_of(record);
      case biff::kLabelSst: {
        const auto index = number_at<uint32_t>(record.data, 6);
        if (index >= strings_.size())
          throw damaged_workbook("a cell refers to a text that is not there");
        return {.kind = Kind::Text, .text = strings_[index]};
      }
      default:
        return {};
    }
  }

  std::string stream_;
  /// Empty from Excel 97 on, whose text is Unicode.
  std::string charset_;
  std::string narrow_charset_;
  bool from_1904_ = false;
  std::map<int, std::string> codes_;
  std::vector<NumberLook> looks_;
  std::vector<std::string> strings_;
  std::vector<size_t> offsets_;
};

}  // namespace

std::unique_ptr<Workbook> open_xls(const std::string& path, const XlsText& text) {
  return std::make_unique<XlsWorkbook>(path, text);
}

}  // namespace decant::files
