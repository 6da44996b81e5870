#pragma once

#include <memory>
#include <span>

#include "files/sheets/workbook.h"
#include "files/staging.h"

namespace decant::files {

/// Colours are places in Excel's palette. The numbers are those of [MS-XLS].
struct CellLook {
  std::string font = "Arial";
  int points = 10;
  bool bold = false;
  bool italic = false;
  int underline = 0;
  std::optional<int> color;
  std::optional<int> background;
  int alignment = 0;
  int rotation = 0;
};

struct NewCell {
  /// Unchanged leaves the value of a cell that is there.
  enum class Kind { Unchanged, Blank, Text, Number, Boolean, Formula };

  Kind kind = Kind::Blank;
  double number = 0;
  std::string text;
  int style = 0;
};

/// Which sheet to write, and in what.
struct SheetChoice {
  WorkbookFormat format = WorkbookFormat::Zipped;
  /// The workbook to start from; without one, an empty workbook.
  std::string source;
  std::string name;
  /// A sheet of this name starts anew, in its place.
  bool replaces = false;
  /// What a sheet that starts anew is a copy of; an empty name means the first sheet.
  std::optional<std::string> model;
  bool hides_model = false;
  bool activates = false;
  /// Locks the sheet against changes. It does not encrypt.
  std::optional<std::string> password;
};

/// Writes rows into one sheet, and saves the workbook with all else that it held. Formulas are
/// marked to be calculated when it is next opened. Errors do not name the file.
class SheetWriter {
 public:
  struct Facts {
    int64_t most_rows = kMostRows;
    int most_columns = kMostColumns;
    bool from_1904 = false;
    /// The sheet was there, and was not replaced.
    bool is_kept = false;
    /// The model has pictures, charts, comments or tables, which its copy lacks.
    bool lacks_drawings = false;
    /// Up to the last row that the sheet has, and for each column up to its last value.
    int64_t rows = 0;
    std::vector<int64_t> filled_rows;
  };

  virtual ~SheetWriter() = default;
  const Facts& facts() const { return facts_; }

  /// Of a cell that was there, until its row is written.
  virtual std::optional<int> style_at(CellPlace place) const = 0;
  virtual std::optional<int> style_in_sheet(const std::string& sheet, CellPlace place) = 0;
  /// What a new cell of the column would look like, if the column has a style.
  virtual std::optional<int> column_style(int column) const = 0;
  virtual int plain_style() const = 0;
  virtual int with_format(int style, const std::string& code) = 0;
  /// These two are for xls only. The height is in twentieths of a point.
  virtual int with_look(int style, const CellLook& look);
  virtual void set_height(int64_t row, int height);
  virtual void set_width(int column, size_t characters) = 0;

  /// The rows from this one on will follow the last that is written. Throws where anything may
  /// refer to them.
  virtual void push_down_from(int64_t row) = 0;
  /// Rows must be written from the top down. Throws for what a sheet cannot hold.
  void put_row(CellPlace first, std::span<const NewCell> cells);
  /// Leaves the sink open.
  virtual void save(ByteSink& sink) = 0;

 protected:
  virtual void write_row(CellPlace first, std::span<const NewCell> cells) = 0;
  void note_filled(CellPlace place);
  void check_row(int64_t row) const;

  Facts facts_;
  /// Just past the last row that was written, and the last column.
  int64_t end_row_ = 0;
  int end_column_ = 0;
};

std::unique_ptr<SheetWriter> open_sheet(const SheetChoice& choice);

/// Throws for a name that Excel refuses.
void check_sheet_name(const std::string& name);

}  // namespace decant::files
