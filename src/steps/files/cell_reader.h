#pragma once

#include "files/sheets/cell.h"
#include "files/text/row_parser.h"

namespace decant {

/// Turns the cells of a sheet's column into the values of a field.
class CellReader {
 public:
  virtual ~CellReader() = default;
  /// A cell that does not fit gives NULL and a rejection. Under strict types, one that merely is of
  /// another type gives its value and a rejection.
  virtual Column read(const std::vector<files::Cell>& cells, Rejections& rejections) = 0;
};

/// Takes numbers and dates exactly as they are. Only text is read by the field's format.
std::unique_ptr<CellReader> exact_cell_reader(const files::TextField& field,
                                              const Conventions& conventions);

struct KettleCellRules {
  bool strict_types = false;
  /// As the library JExcelApi does: times are rounded to seconds, and one without a day falls on
  /// 30 December 1899.
  bool as_jxl = false;
};

/// Converts each cell from its own type with the field's format, so the number 7 is the String
/// "7.0".
std::unique_ptr<CellReader> kettle_cell_reader(const Field& field, KettleCellRules rules,
                                               const Conventions& conventions);

}  // namespace decant
