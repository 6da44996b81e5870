#pragma once

#include "values/column.h"

// A Date or a Timestamp column, without regard to which.

namespace decant {

inline Timestamp instant_at(const Column& column, size_t row) {
  if (column.type() == Type::Timestamp) return column.timestamp(row);
  return Timestamp::from_millis(column.integer(row));
}

inline void append_instant(Timestamp instant, ColumnBuilder& column) {
  if (column.type() == Type::Timestamp) return column.append_timestamp(instant);
  column.append_integer(instant.millis());
}

}  // namespace decant
