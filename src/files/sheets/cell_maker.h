#pragma once

#include "files/sheets/sheet_writer.h"
#include "values/calendar.h"
#include "values/column.h"

namespace decant::files {

/// Turns values into cells. One that no cell of its type can hold exactly becomes text: a long
/// number, a date before 1900, a time finer than milliseconds. Text never becomes a formula.
class CellMaker {
 public:
  enum class Shape { Plain, Day, DayAndTime };
  using Printer = std::function<std::string(const Column&, size_t row)>;

  /// With `rounds_fractions`, a number that is not whole takes the nearest double, and a whole one
  /// stays a number beyond the 15 digits that Excel shows.
  CellMaker(Printer print, Zone zone, bool from_1904, bool rounds_fractions = false);

  /// Leaves the cell's style alone. A NULL is Blank.
  Shape fill(const Column& column, size_t row, NewCell& cell) const;
  void fill_with_text(const Column& column, size_t row, NewCell& cell) const;

  /// The number format that shows a date of this shape in full.
  static std::string format_for(Shape shape);
  /// About how many characters it takes to show a cell.
  static size_t width_of(const NewCell& cell, Shape shape);

 private:
  std::optional<double> exact_number(std::string_view digits) const;

  Printer print_;
  Zone zone_;
  bool from_1904_;
  bool rounds_fractions_;
};

}  // namespace decant::files
