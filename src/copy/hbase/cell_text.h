#pragma once

#include "values/column.h"

// A copy's cells hold text, as Sqoop's do, so that any client can read them. Binary stays as it is.

namespace decant::copy {

/// Of a value that is not NULL.
void print_cell(const Column& column, size_t row, Bytes& out);
/// Appends the very value that was printed, or returns false.
bool read_cell(std::string_view text, ColumnBuilder& column);

/// The texts of values that are not NULL, with "_" between them. Different values never share a
/// key, and equal ones always do.
std::string row_key(std::span<const Column> keys, size_t row);

}  // namespace decant::copy
