#pragma once

#include "files/avro/avro_writer.h"
#include "sqoop/import/java_type.h"
#include "sqoop/import/options.h"
#include "values/calendar.h"

namespace decant::sqoop {

/// One column on its way from the database, through Sqoop's Java type, into a file. A value that
/// would change on the way is refused, unless a flag asks for the change.
class RecordColumn {
 public:
  /// `mapped_to` is the type of --map-column-java, or empty. `zone` is what the JVM's would be,
  /// and `shown_in` that in which JDBC shows the column's instants.
  RecordColumn(const db::ColumnInfo& column, const db::Address& source,
               const ImportOptions& options, const std::string& mapped_to, Zone zone,
               Zone shown_in);

  /// As Avro and Parquet name and type it. In a text file it is Text under its own name.
  const files::AvroRecord::Field& field() const { return field_; }

  /// The values in the type of `field`. Text is not yet escaped, and a String's NULLs stay so.
  Column stored(const Column& values, const files::Refusal& refuse) const;
  /// The text of each value in an HBase cell, which has no marker for NULL.
  Column cells(const Column& values, const files::Refusal& refuse) const;

 private:
  void choose_type(const db::Address& source, const std::string& mapped_to);
  files::StoredType stored_type(const Field& field) const;

  Column as_java(const Column& values, const files::Refusal& refuse) const;
  bool append_parsed(std::string_view text, ColumnBuilder& column) const;
  void print_as_database(const Column& values, size_t row, Bytes& out) const;
  Timestamp wall_time(const Column& values, size_t row) const;
  int64_t millis(const Column& values, size_t row, const files::Refusal& refuse) const;

  Column as_text(const Column& values, const files::Refusal& refuse) const;
  Column printed(const Column& values, std::optional<std::string_view> null) const;
  Column without_hive_delimiters(const Column& texts) const;
  Column as_typed(const Column& values, const files::Refusal& refuse) const;
  std::string advice(std::string_view type) const;

  std::string name_;
  FileOptions files_;
  ValueOptions options_;
  Zone zone_;
  Zone shown_in_;
  copy::SqlType sql_;
  /// That which holds every value, and that which the file gets.
  JavaType natural_;
  JavaType type_;
  /// The user chose the type.
  bool is_mapped_ = false;
  files::AvroRecord::Field field_;
};

/// A name as Sqoop makes it fit for Java, and then for Avro.
std::string avro_name(std::string_view name);

}  // namespace decant::sqoop
