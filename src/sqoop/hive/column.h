#pragma once

#include "copy/database/fitting.h"
#include "db/column_type.h"
#include "sqoop/import/record_column.h"

namespace decant::sqoop {

/// One column on its way from the database into a column of a Hive table. Into a string it goes as
/// Sqoop prints it. A value that the column cannot hold exactly is refused.
class HiveColumn {
 public:
  /// `zone` and `shown_in` are as for a RecordColumn.
  HiveColumn(const db::ColumnInfo& from, const db::Address& source, const ImportOptions& import,
             const db::ColumnType& to, const Zone& zone, const Zone& shown_in);

  /// Of the columns that `stored` gives, with the name that Hive has.
  Field field() const { return {name_, fitting_.type()}; }
  /// Whether Java holds it as a String, which decides between Sqoop's two markers for NULL.
  bool is_string() const { return is_string_; }
  /// Puts a text in the place of NULL, if the column can hold that text.
  void replace_nulls(const std::string& text);

  Column stored(const Column& values, const files::Refusal& refuse) const;

 private:
  std::string name_;
  bool is_string_ = false;
  /// Nothing where the values go as the database gave them.
  std::optional<RecordColumn> record_;
  copy::Fitting fitting_;
  std::optional<Value> null_;
};

}  // namespace decant::sqoop
