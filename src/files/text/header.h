#pragma once

#include "files/text/row_parser.h"

namespace decant::files {

/// The column names of a delimited file. Its errors have a line and no file.
class Header {
 public:
  /// Takes the one record of the cells. Throws where it shows that the file is not text.
  Header(const Cells& cells, const Dialect& dialect, const std::string& charset);

  size_t size() const { return names_.size(); }
  /// Whether a space follows each separator, as in "a, b, c".
  bool is_spaced() const { return is_spaced_; }
  /// A String field for each column.
  std::vector<TextField> as_fields() const;
  /// Where each field's column is, found in any letter case. With `whole`, every column must have
  /// a field.
  std::vector<size_t> places_of(const Schema& fields, bool whole) const;

 private:
  std::vector<std::string> names_;
  int64_t line_;
  bool is_spaced_ = false;
  /// Set where the only column's name holds another separator.
  std::string separator_advice_;
};

/// The separator that a spreadsheet's first line `sep=;` names.
std::optional<std::string> declared_separator(std::string_view line);

/// 0, 1, 2...
std::vector<size_t> places_in_order(size_t count);

}  // namespace decant::files
