#pragma once

#include "base/diagnostic.h"
#include "files/sheets/workbook.h"
#include "files/table/raw_rows.h"

namespace decant::files {

/// Some rows of a sheet, by column.
struct CellBlock {
  std::vector<std::string> names;
  std::vector<std::vector<Cell>> columns;
  /// As the sheet numbers them, from 1.
  std::vector<int64_t> rows;
  size_t bytes = 0;

  /// Appends a row of empty cells.
  void add_row(int64_t index);
  /// Moves a cell into the last row.
  void put(size_t column, Cell& cell);
  bool is_full() const;
  void clear();
  /// The cells as text, for a TypeProfile that `marks_strings`.
  RawRows raw() const;
};

/// Where a table lies in a sheet, and how its cells are read.
struct TableRules {
  int64_t first_row = 0;
  int first_column = 0;
  /// The first row that is not empty names the columns.
  bool header = true;
  /// The columns to read: by name, or without a header by place. By default, all.
  std::vector<std::string> names;
  bool keeps_empty_rows = false;
  bool keeps_empty_text = false;
  bool stops_at_empty_row = false;
  std::string null_text;
  /// With these, a date or a number that was typed as text counts as one.
  std::string date_format;
  std::string decimal;
  /// What a user can do about a title above the header, or a table without one.
  std::string_view title_advice;
};

/// Hands over a sheet's table until `deliver` returns false. The first block has no rows; there is
/// none for an empty sheet. Errors name the sheet and not the file.
void read_sheet_table(Workbook& workbook, size_t sheet, const TableRules& rules,
                      const std::function<bool(CellBlock&)>& deliver);

/// The one sheet that holds anything, hidden ones aside. Throws where there are several, with the
/// advice given.
size_t only_sheet(Workbook& workbook, std::string_view advice);
/// Throws "unknown_sheet", listing those that there are.
size_t named_sheet(const Workbook& workbook, const std::string& name);

Error uncalculated_formula(const std::string& sheet, CellPlace place);

}  // namespace decant::files
