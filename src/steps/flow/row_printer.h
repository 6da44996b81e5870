#pragma once

#include "values/batch.h"
#include "values/conversion.h"

namespace decant {

/// Shows the values of one batch as Kettle's log does.
class RowPrinter {
 public:
  RowPrinter(Batch batch, const Conventions& conventions);

  /// "null" for a NULL.
  std::string value(size_t row, size_t field) const;
  /// "[1], [Ann], [null]".
  std::string row(size_t row) const;

 private:
  Batch batch_;
  std::vector<TextPrinter> printers_;
};

}  // namespace decant
