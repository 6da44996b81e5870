#pragma once

#include "copy/database/sql_type.h"

// Conversions and limits of single values. Each function returns what is wrong with a value, in
// words that go on from it, or else the empty text.

namespace decant::copy {

using Fault = std::string_view;

/// Appends the value that the text means, in the column's type, if that type has the very value.
Fault append_parsed(std::string_view text, ColumnBuilder& column);
/// Between a text of 0s and 1s, and MySQL's bytes.
Fault append_bits_as_bytes(std::string_view digits, ColumnBuilder& column);
void append_bytes_as_bits(std::string_view bytes, size_t count, ColumnBuilder& column);

Fault integer_fault(int64_t value, const SqlType& type);
Fault decimal_fault(std::string_view digits, const SqlType& type);
Fault float_fault(double value, const SqlType& type);
Fault time_fault(Timestamp time, const SqlType& type);
Fault time_of_day_fault(std::string_view text, const SqlType& type);
/// `padding` says that trailing spaces are only the source column's own.
Fault length_fault(std::string_view text, const SqlType& type, bool padding);
Fault bytes_fault(std::string_view bytes, const SqlType& type);
Fault choice_fault(std::string_view text, const SqlType& type);
/// MySQL's JSON keeps a number as an integer of 64 bits or as a double.
Fault mysql_json_fault(std::string_view text);
/// For a SQLite column of a type that SQLite does not know, which turns "007" into 7.
Fault affinity_fault(std::string_view text);

}  // namespace decant::copy
