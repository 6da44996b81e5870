#pragma once

#include "db/column_type.h"
#include "db/parameters.h"

namespace decant::db::hive {

/// Prints one field's values as a column of a Hive table reads them. Hive makes NULL of what it
/// cannot read and cuts what is too long, without a word, so all of that is found here.
class CellText {
 public:
  /// Throws "unsupported_type" for a column that no text can fill, such as an array.
  CellText(ColumnType column, const Parameters::Parameter& field);

  /// Appends a value that is not NULL, bytes in hex. Returns what is wrong with it, if anything, in
  /// words that go on from the value: "is too long".
  std::string_view print(const Column& values, size_t row, Bytes& out) const;
  /// For a message.
  std::string shown(const Column& values, size_t row) const;

 private:
  void print_plain(const Column& values, size_t row, Bytes& out) const;
  std::string_view print_whole(std::string_view text, Bytes& out) const;
  std::string_view print_decimal(std::string_view text, Bytes& out) const;
  std::string_view print_float(std::string_view text, Bytes& out) const;
  std::string_view print_time(const Column& values, size_t row, Bytes& out) const;
  std::string_view text_fault(std::string_view text) const;

  ColumnType column_;
  Zone zone_;
  bool date_only_;
  bool is_instant_;
  mutable Bytes plain_;
};

}  // namespace decant::db::hive
