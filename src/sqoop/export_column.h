#pragma once

#include "copy/database/sql_type.h"
#include "files/table/stored_type.h"
#include "sqoop/text_format.h"
#include "values/calendar.h"

namespace decant::sqoop {

/// A column that an export fills, and the way from a file's values into it. Numbers and times are
/// left for the server to round to the column's scale, as an INSERT would. Whatever else the column
/// cannot hold is refused, with the value.
class ExportColumn {
 public:
  /// `native_type` is that behind any domain. Times in files are on the clocks of `zone`.
  ExportColumn(const db::ColumnInfo& column, const std::string& native_type,
               const db::Address& address, Zone zone);

  /// Of the columns that the conversions give.
  const Field& field() const { return field_; }
  /// As --map-column-java does. It decides which null marker applies.
  void map_to(std::string_view java_type) { is_string_ = java_type == "String"; }

  /// From the fields of a text file. In the rows of `verbatim`, a null marker is text.
  Column from_text(const Column& texts, const Rows& verbatim, const TextFormat& format,
                   const files::Refusal& refuse) const;
  /// From Avro or Parquet, where a whole number for a time counts milliseconds since 1970.
  Column from_stored(const Column& values, const files::StoredType& type,
                     const files::Refusal& refuse) const;

 private:
  /// What is wrong with a value, in words that go on from it; empty for nothing.
  using Fault = std::string_view;

  Fault append(std::string_view text, ColumnBuilder& out) const;
  Fault append_integer(std::string_view text, ColumnBuilder& out) const;
  Fault append_decimal(std::string_view text, ColumnBuilder& out) const;
  Fault append_time(std::string_view text, ColumnBuilder& out) const;
  Fault append_text(std::string_view text, ColumnBuilder& out) const;
  void print_instant(Timestamp instant, Bytes& out) const;
  Error refusal(const files::Refusal& refuse, size_t row, std::string_view text, Fault fault) const;

  copy::SqlType type_;
  Field field_;
  Zone zone_;
  bool is_instant_;
  bool is_string_;
};

}  // namespace decant::sqoop
