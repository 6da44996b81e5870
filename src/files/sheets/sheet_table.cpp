#include "files/sheets/sheet_table.h"

#include <algorithm>

#include "files/table/number_spelling.h"
#include "files/table/text_codec.h"
#include "values/batch.h"

namespace decant::files {
namespace {

using Kind = Cell::Kind;

constexpr size_t kUnread = static_cast<size_t>(-1);

bool is_empty(const SheetRow& row, int first_column) {
  return std::ranges::all_of(row.cells, [&](const Cell& cell) {
    return cell.column < first_column || cell.is_blank() ||
           (cell.kind == Kind::Text && trim(cell.text).empty());
  });
}

class TableReader {
 public:
  TableReader(std::string sheet, const TableRules& rules,
              const std::function<bool(CellBlock&)>& deliver)
      : sheet_(std::move(sheet)), rules_(rules), deliver_(deliver), next_row_(rules.first_row) {
    if (rules.date_format.empty()) return;
    dates_.emplace(StoredType{StoredType::Kind::Date}, TextForm{rules.date_format});
  }

  /// Without a header: the columns in order.
  void start_by_place(const std::vector<std::string>& names) {
    block_.names = names;
    places_.assign(rules_.first_column, kUnread);
    for (size_t place = 0; place < names.size(); ++place) places_.push_back(place);
    start();
  }

  bool add(SheetRow& row) {
    if (row.index < rules_.first_row) return true;
    const bool is_blank = is_empty(row, rules_.first_column);
    if (!has_started_) {
      if (!is_blank) start_by_header(row);
      return goes_on_;
    }
    if (rules_.stops_at_empty_row && (is_blank || row.index > next_row_)) return false;
    for (; rules_.keeps_empty_rows && next_row_ < row.index && goes_on_; ++next_row_) {
      block_.add_row(next_row_);
      if (block_.is_full()) flush();
    }
    next_row_ = row.index + 1;
    if (is_blank && !rules_.keeps_empty_rows) return true;
    block_.add_row(row.index);
    for (Cell& cell : row.cells) add_cell(cell, row.index);
    if (block_.is_full()) flush();
    return goes_on_;
  }

  void flush() {
    if (has_started_ && goes_on_) goes_on_ = deliver_(block_);
    block_.clear();
  }

 private:
  void start() {
    has_started_ = true;
    block_.columns.resize(block_.names.size());
    flush();
  }

  void start_by_header(const SheetRow& header) {
    Schema found;
    std::vector<int> columns;
    for (const Cell& cell : header.cells) {
      if (cell.kind == Kind::Uncalculated)
        throw uncalculated_formula(sheet_, {header.index, cell.column});
      const std::string name(trim(cell.plain_text()));
      if (name.empty() || cell.column < rules_.first_column) continue;
      found.add({name});
      columns.push_back(cell.column);
    }
    next_row_ = header.index + 1;
    header_row_ = header.index + 1;
    block_.names = rules_.names.empty() ? found.names() : rules_.names;
    places_.assign(std::ranges::max(columns) + 1, kUnread);
    for (size_t place = 0; place < block_.names.size(); ++place) {
      const std::string& name = block_.names[place];
      const auto index = found.find(name);
      if (!index) {
        throw Error("unknown_column", "the header in row {} of sheet \"{}\" has no column \"{}\"",
                    header_row_, sheet_, name)
            .note("its columns are " + quoted_value(join(found.names(), ", ")))
            .help(did_you_mean(name, found.names()))
            .help(rules_.title_advice);
      }
      if (places_[columns[*index]] != kUnread)
        throw Error("bad_option", "the column \"{}\" is listed twice", name);
      places_[columns[*index]] = place;
    }
    start();
  }

  void add_cell(Cell& cell, int64_t row) {
    if (cell.column < rules_.first_column || (cell.is_blank() && !rules_.keeps_empty_text)) return;
    const size_t place = cell.column < std::ssize(places_) ? places_[cell.column] : kUnread;
    if (place == kUnread) {
      if (!rules_.names.empty() || trim(cell.plain_text()).empty()) return;
      throw Error(
          "bad_header",
          "cell {} of sheet \"{}\" holds {}, but the header in row {} gives its column no name",
          CellPlace{row, cell.column}.name(), sheet_, quoted_value(cell.plain_text()), header_row_)
          .help(rules_.title_advice);
    }
    if (cell.kind == Kind::Uncalculated) throw uncalculated_formula(sheet_, {row, cell.column});
    if (!rules_.null_text.empty() && cell.plain_text() == rules_.null_text) return;
    if (cell.kind == Kind::Text) read_typed_text(cell);
    block_.put(place, cell);
  }

  void read_typed_text(Cell& cell) const {
    const std::string_view text = trim(cell.text);
    if (text.empty()) return;
    if (dates_) {
      ColumnBuilder date(Type::Date, 1);
      if (dates_->append(text, date)) {
        cell = {.kind = Kind::Date, .millis = date.finish().integer(0)};
        return;
      }
    }
    if (rules_.decimal.empty() || !NumberSpelling::of(text, rules_.decimal[0])) return;
    cell = {.kind = Kind::Number, .text = plain_number(text, rules_.decimal[0])};
  }

  std::string sheet_;
  const TableRules& rules_;
  const std::function<bool(CellBlock&)>& deliver_;
  std::optional<TextCodec> dates_;
  bool has_started_ = false;
  bool goes_on_ = true;
  int64_t header_row_ = 0;
  int64_t next_row_;
  /// For each column of the sheet, its place in the block.
  std::vector<size_t> places_;
  CellBlock block_;
};

std::vector<std::string> numbered_columns(Workbook& workbook, size_t sheet,
                                          const TableRules& rules) {
  std::vector<std::string> names;
  workbook.read(sheet, [&](const SheetRow& row) {
    for (const Cell& cell : row.cells) {
      if (row.index < rules.first_row || cell.is_blank()) continue;
      while (std::ssize(names) <= cell.column - rules.first_column)
        names.push_back(message("column{}", names.size() + 1));
    }
    return true;
  });
  return names;
}

}  // namespace

void CellBlock::add_row(int64_t index) {
  rows.push_back(index + 1);
  for (std::vector<Cell>& column : columns) column.emplace_back();
  bytes += (columns.size() + 1) * sizeof(Cell);
}

void CellBlock::put(size_t column, Cell& cell) {
  bytes += cell.text.size();
  columns[column].back() = std::move(cell);
}

bool CellBlock::is_full() const { return bytes >= kBatchBytes; }

void CellBlock::clear() {
  rows.clear();
  for (std::vector<Cell>& column : columns) column.clear();
  bytes = 0;
}

RawRows CellBlock::raw() const {
  RawRows raw{.names = names, .lines = rows};
  for (const std::vector<Cell>& cells : columns) {
    ColumnBuilder texts(Type::String, cells.size());
    for (const Cell& cell : cells) {
      if (cell.kind == Kind::Empty) {
        texts.append_null();
      } else {
        texts.append_text(cell.plain_text());
      }
    }
    raw.texts.push_back(texts.finish());
    raw.has_strings.push_back(std::ranges::count(cells, Kind::Text, &Cell::kind) > 0);
  }
  return raw;
}

void read_sheet_table(Workbook& workbook, size_t sheet, const TableRules& rules,
                      const std::function<bool(CellBlock&)>& deliver) {
  TableReader reader(workbook.sheets()[sheet].name, rules, deliver);
  if (!rules.header) {
    const auto names = rules.names.empty() ? numbered_columns(workbook, sheet, rules) : rules.names;
    if (names.empty()) return;
    reader.start_by_place(names);
  }
  workbook.read(sheet, [&](SheetRow& row) { return reader.add(row); });
  reader.flush();
}

size_t only_sheet(Workbook& workbook, std::string_view advice) {
  if (workbook.sheets().empty()) throw Error("unknown_sheet", "the workbook has no sheet of cells");
  if (workbook.sheets().size() == 1) return 0;
  std::vector<std::string> filled;
  for (size_t sheet = 0; sheet < workbook.sheets().size(); ++sheet) {
    if (workbook.sheets()[sheet].is_hidden) continue;
    workbook.read(sheet, [&](const SheetRow& row) {
      if (is_empty(row, 0)) return true;
      filled.push_back(workbook.sheets()[sheet].name);
      return false;
    });
  }
  if (filled.size() < 2) return filled.empty() ? 0 : named_sheet(workbook, filled[0]);
  throw Error("ambiguous_sheet", "the workbook has several sheets: {}", join(filled, ", "))
      .help(advice);
}

size_t named_sheet(const Workbook& workbook, const std::string& name) {
  if (const auto sheet = workbook.find(name)) return *sheet;
  throw Error("unknown_sheet", "the workbook has no sheet \"{}\"", name)
      .note("its sheets are " + join(workbook.names(), ", "))
      .help(did_you_mean(name, workbook.names()));
}

Error uncalculated_formula(const std::string& sheet, CellPlace place) {
  return Error("bad_value", "the formula in cell {} of sheet \"{}\" was saved without its result",
               place.name(), sheet)
      .help("open the workbook in Excel or LibreOffice and save it again");
}

}  // namespace decant::files
