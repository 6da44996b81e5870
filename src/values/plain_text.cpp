#include "values/plain_text.h"

#include <cmath>

#include "base/diagnostic.h"
#include "values/calendar.h"

namespace decant {

std::string plain_text(const Column& column, size_t row) {
  if (column.is_null(row)) return {};
  switch (column.type()) {
    case Type::Integer:
      return std::to_string(column.integer(row));
    case Type::Number: {
      const double number = column.number(row);
      if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
      return std::isnan(number) ? "NaN" : message("{}", number);
    }
    case Type::Boolean:
      return column.boolean(row) ? "true" : "false";
    case Type::Date:
      return to_iso_8601(Timestamp::from_millis(column.integer(row)));
    case Type::Timestamp:
      return to_iso_8601(column.timestamp(row));
    case Type::Binary:
      return to_base64(column.text(row));
    default:
      return std::string(column.text(row));
  }
}

Column column_to_show(const Batch& batch, size_t index) {
  try {
    return batch.column(index);
  } catch (const Error&) {
    return batch.stored()[index];
  }
}

}  // namespace decant
