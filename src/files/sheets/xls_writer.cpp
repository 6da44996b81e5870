#include <algorithm>
#include <map>

#include "files/sheets/readers.h"
#include "files/sheets/writers.h"
#include "files/sheets/xls_book.h"

namespace decant::files {
namespace {

using biff::Record;
using biff::Records;
using Kind = NewCell::Kind;

constexpr int64_t kMostXlsRows = 65'536;
constexpr int kMostXlsColumns = 256;

bool is_among(const Record& record, std::initializer_list<uint16_t> ids) {
  return std::ranges::count(ids, record.id) > 0;
}

bool is_shared_formula(const Record& record) {
  return is_among(record, {biff::kShrFmla, biff::kArray, biff::kTable});
}

struct Row {
  Record header{
      biff::kRow,
      Packer().add(6, 0).add(2, 255).add(4, 0).add(2, 0x0100).add(2, XlsBook::kPlainStyle).bytes()};
  /// Each cell's record, and those that belong to its formula.
  std::map<int, Records> cells;
};
using RowsByIndex = std::map<int64_t, Row>;

/// A record for several cells as one record for each.
void add_each(const Record& run, Row& row) {
  const size_t width = run.id == biff::kMulRk ? 6 : 2;
  int column = run.word(2);
  for (size_t at = 4; at + width < run.data.size(); at += width, ++column) {
    row.cells[column] = {
        {run.id == biff::kMulRk ? biff::kRk : biff::kBlank,
         Packer().add(2, run.word(0)).add(2, column).add(run.data.substr(at, width)).bytes()}};
  }
}

/// Takes the cells out of a sheet.
RowsByIndex take_rows(Records& sheet) {
  RowsByIndex rows;
  Records others;
  Records* last_cell = nullptr;
  int depth = 0;
  for (Record& record : sheet) {
    depth += (record.id == biff::kBof ? 1 : 0) - (record.id == biff::kEof ? 1 : 0);
    const bool is_own = depth == 1;
    if (is_own && record.id == biff::kRow) {
      rows[record.word(0)].header = record;
    } else if (is_own && is_among(record, {biff::kMulRk, biff::kMulBlank})) {
      add_each(record, rows[record.word(0)]);
    } else if (is_own &&
               is_among(record, {biff::kFormula, biff::kBlank, biff::kNumber, biff::kLabel,
                                 biff::kBoolErr, biff::kRk, biff::kLabelSst, biff::kRString})) {
      last_cell = &(rows[record.word(0)].cells[record.word(2)] = {record});
    } else if (is_own && last_cell != nullptr &&
               (record.id == biff::kString || is_shared_formula(record))) {
      last_cell->push_back(std::move(record));
    } else {
      others.push_back(std::move(record));
    }
  }
  sheet = std::move(others);
  return rows;
}

std::optional<int> style_among(const RowsByIndex& rows, CellPlace place) {
  if (!rows.contains(place.row) || !rows.at(place.row).cells.contains(place.column))
    return std::nullopt;
  return rows.at(place.row).cells.at(place.column)[0].word(4);
}

class XlsWriter final : public SheetWriter {
 public:
  explicit XlsWriter(const SheetChoice& choice)
      : book_(choice.source), plan_(choice, book_.names()) {
    facts_ = {kMostXlsRows, kMostXlsColumns, book_.from_1904(), plan_.is_kept};
    if (plan_.is_added) book_.add_sheet(choice.name);
    if (!book_.holds_cells(plan_.index) || !book_.holds_cells(plan_.model.value_or(plan_.index))) {
      throw Error("bad_option", "\"{}\" would be a chart or a macro, not a sheet of cells",
                  choice.name);
    }
    if (!plan_.is_kept && plan_.model != plan_.index) start_anew();
    const bool hides = plan_.model && choice.hides_model && *plan_.model != plan_.index;
    if (hides) book_.set_hidden(*plan_.model, true);
    if (choice.activates || hides || book_.names().size() == 1) book_.activate(plan_.index);
    if (choice.password) protect(*choice.password);
    has_references_ = book_.has_references();
    old_ = take_rows(sheet());
    for (const auto& [index, row] : old_) {
      facts_.rows = index + 1;
      for (const auto& [column, records] : row.cells) {
        end_column_ = std::max(end_column_, column + 1);
        if (records[0].id != biff::kBlank) note_filled({index, column});
      }
    }
    for (const Record& record : sheet()) {
      if (record.id != biff::kColInfo) continue;
      for (int column = record.word(0);
           column <= std::min<int>(record.word(2), kMostXlsColumns - 1); ++column) {
        columns_[column] = record;
      }
    }
  }

  std::optional<int> style_at(CellPlace place) const override { return style_among(old_, place); }

  std::optional<int> style_in_sheet(const std::string& name, CellPlace place) override {
    const auto index = find_sheet(book_.names(), name);
    if (!index) return std::nullopt;
    if (*index == plan_.index) return style_at(place);
    Records other = book_.sheet(*index);
    return style_among(take_rows(other), place);
  }

  std::optional<int> column_style(int column) const override {
    return columns_.contains(column) ? std::optional<int>(columns_.at(column).word(6))
                                     : std::nullopt;
  }

  int plain_style() const override { return XlsBook::kPlainStyle; }
  int with_format(int style, const std::string& code) override {
    return book_.with_format(style, code);
  }
  int with_look(int style, const CellLook& look) override { return book_.with_look(style, look); }

  void set_height(int64_t row, int height) override {
    constexpr int kOwnHeight = 0x40;
    check_row(row);
    Record& header = old_[row].header;
    header.set_word(6, std::min(height, 8191));
    header.set_word(12, header.word(12) | kOwnHeight);
  }

  void set_width(int column, size_t characters) override {
    const Record plain{biff::kColInfo, Packer().add(6, 0).add(2, plain_style()).add(4, 0).bytes()};
    columns_.try_emplace(column, plain).first->second.set_word(4, characters * 256);
  }

  void push_down_from(int64_t row) override {
    if (row >= facts_.rows) return;
    const auto refers_to_cells = [](const Record& record) {
      return is_among(record, {biff::kMergeCells, biff::kHLink, biff::kNote});
    };
    if (has_references_ || std::ranges::any_of(sheet(), refers_to_cells)) throw cannot_push_down();
    pushed_from_ = row;
    const auto first = old_.lower_bound(row);
    pushed_.insert(first, old_.end());
    old_.erase(first, old_.end());
  }

  void save(ByteSink& sink) override {
    write_rows_before(INT64_MAX);
    for (auto& [index, row] : pushed_)
      append_row(index + std::max<int64_t>(end_row_ - pushed_from_, 0), row);
    std::erase_if(sheet(), [](const Record& record) { return record.id == biff::kColInfo; });
    first_of({biff::kDimensions})->data =
        Packer().add(4, 0).add(4, rows_written_).add(2, 0).add(2, end_column_).add(2, 0).bytes();
    auto place = first_of({biff::kDefColWidth, biff::kDimensions});
    if (place->id == biff::kDefColWidth) ++place;
    for (auto& [column, record] : columns_) {
      record.set_word(0, column);
      record.set_word(2, column);
      place = sheet().insert(place, record) + 1;
    }
    book_.save(plan_.index, cells_, sink);
  }

 private:
  Records& sheet() { return book_.sheet(plan_.index); }

  Records::iterator first_of(std::initializer_list<uint16_t> ids) {
    const auto found =
        std::ranges::find_if(sheet(), [&](const Record& record) { return is_among(record, ids); });
    if (found == sheet().end()) throw damaged_workbook("a sheet has no place for cells");
    return found;
  }

  void start_anew() {
    book_.set_hidden(plan_.index, false);
    sheet() = plan_.model ? Records() : empty_xls_sheet();
    if (!plan_.model) return;
    int depth = 0;
    for (const Record& record : book_.sheet(*plan_.model)) {
      if (record.id == biff::kBof) ++depth;
      // These belong to one sheet each.
      const bool is_drawing =
          depth > 1 || is_among(record, {biff::kMsoDrawing, biff::kMsoDrawingSelection, biff::kObj,
                                         biff::kTxo, biff::kNote, biff::kFilterMode,
                                         biff::kAutoFilterInfo, biff::kAutoFilter});
      facts_.lacks_drawings = facts_.lacks_drawings || is_drawing;
      if (record.id == biff::kEof) --depth;
      if (is_drawing || record.id == biff::kCodeName) continue;
      sheet().push_back(record);
      if (record.id == biff::kWindow2)
        sheet().back().set_word(0, record.word(0) & ~biff::kSelectedSheet);
    }
  }

  void protect(const std::string& password) {
    std::erase_if(sheet(), [](const Record& record) {
      return is_among(record, {biff::kProtect, biff::kPassword});
    });
    const auto place = first_of({biff::kDefColWidth, biff::kColInfo, biff::kDimensions});
    sheet().insert(place,
                   {{biff::kProtect, Packer().add(2, 1).bytes()},
                    {biff::kPassword, Packer().add(2, password_verifier(password)).bytes()}});
  }

  Record record_of(const NewCell& cell, int column) {
    Packer data;
    data.add(2, 0).add(2, column).add(2, cell.style);
    switch (cell.kind) {
      case Kind::Text:
        return {biff::kLabelSst, data.add(4, book_.add_string(cell.text)).bytes()};
      case Kind::Number:
        return {biff::kNumber, data.add(8, std::bit_cast<uint64_t>(cell.number)).bytes()};
      case Kind::Boolean:
        return {biff::kBoolErr, data.add(2, cell.number != 0 ? 1 : 0).bytes()};
      case Kind::Formula:
        throw Error("unsupported_option", "decant does not support formulas in an xls file");
      default:
        return {biff::kBlank, data.bytes()};
    }
  }

  void write_row(CellPlace place, std::span<const NewCell> cells) override {
    Row& row = old_[place.row];
    for (const NewCell& cell : cells) {
      const bool is_there = row.cells.contains(place.column);
      if (is_there && cell.kind == Kind::Unchanged) {
        row.cells[place.column][0].set_word(4, cell.style);
      } else if (is_there || cell.kind > Kind::Blank || cell.style != plain_style()) {
        Records& records = row.cells[place.column];
        if (std::ranges::any_of(records, is_shared_formula)) throw overwrites_shared_formula(place);
        records = {record_of(cell, place.column)};
      }
      ++place.column;
    }
    write_rows_before(place.row + 1);
  }

  void write_rows_before(int64_t end) {
    while (!old_.empty() && old_.begin()->first < end) {
      const auto first = old_.extract(old_.begin());
      append_row(first.key(), first.mapped());
    }
  }

  void append_row(int64_t index, Row& row) {
    check_row(index);
    row.header.set_word(0, index);
    row.header.set_word(2, row.cells.empty() ? 0 : row.cells.begin()->first);
    row.header.set_word(4, row.cells.empty() ? 0 : row.cells.rbegin()->first + 1);
    row.header.append_to(cells_);
    for (auto& [column, records] : row.cells) {
      records[0].set_word(0, index);
      for (const Record& record : records) record.append_to(cells_);
    }
    rows_written_ = index + 1;
  }

  XlsBook book_;
  SheetPlan plan_;
  bool has_references_ = false;
  /// The sheet's own rows that are not written yet.
  RowsByIndex old_;
  RowsByIndex pushed_;
  int64_t pushed_from_ = 0;
  std::map<int, Record> columns_;
  std::string cells_;
  int64_t rows_written_ = 0;
};

}  // namespace

std::unique_ptr<SheetWriter> open_xls_sheet(const SheetChoice& choice) {
  return std::make_unique<XlsWriter>(choice);
}

}  // namespace decant::files
