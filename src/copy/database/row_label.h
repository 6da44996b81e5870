#pragma once

#include <string>
#include <vector>

#include "values/column.h"

namespace decant::copy {

/// A value that is not NULL, in the text that databases read. Bytes are in hex.
void print_value(const Column& column, size_t row, Bytes& out);
/// The same for a message: text in quotes and cut short, and NULL as that word.
std::string value_label(const Column& column, size_t row);
/// `id = 7, code = "a"`, from as many of the columns as there are names.
std::string key_label(const std::vector<std::string>& names, const std::vector<Column>& columns,
                      size_t row);
/// `row 12 (id = 7)`. The number counts from 0 here, and the key may be empty.
std::string row_label(int64_t number, const std::string& key);

}  // namespace decant::copy
