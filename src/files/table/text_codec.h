#pragma once

#include "files/table/stored_type.h"
#include "values/conversion.h"

namespace decant::files {

/// Where a file departs from ISO 8601 and a decimal point. Each applies only to its kind of column.
struct TextForm {
  /// A Java pattern.
  std::string date_format;
  /// '.' or ','. With either, a number that is read may have its thousands set apart.
  char decimal = 0;
};

/// Turns a column into text and back without changing a value. Bytes are `\x00ff`, and what is not
/// finite has PostgreSQL's name for it. Any thread may use it.
class TextCodec {
 public:
  explicit TextCodec(StoredType type, TextForm form = {});

  /// A String column. It refuses a time that the date format would change.
  Column print(const Column& values, const Refusal& refuse) const;
  /// Outside a Text, blanks around a value do not count, and nothing but blanks is NULL.
  Column parse(const Column& texts, const Refusal& refuse) const;
  /// Appends one value and returns true, or appends nothing.
  bool append(std::string_view text, ColumnBuilder& values) const;

 private:
  bool append_patterned(std::string_view text, ColumnBuilder& values) const;
  void check_reads_back(const Column& values, const Column& texts, const Refusal& refuse) const;

  StoredType type_;
  TextForm form_;
  TextParser parser_;
  TextPrinter printer_;
};

/// Whether a date pattern has hours.
bool shows_time(std::string_view date_format);
/// One value as a message shows it.
std::string shown_value(const Column& values, size_t row, StoredType type);

}  // namespace decant::files
