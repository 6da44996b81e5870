#pragma once

#include <map>
#include <optional>

#include "db/session.h"

namespace decant::db::hive {

/// How the rows of a text table are written.
struct TextLayout {
  char separator = '\1';
  /// 0 for none.
  char escape = '\\';
  bool escapes_line_breaks = true;
  std::string null = "\\N";

  /// What CREATE TABLE says before any LOCATION, and after it.
  std::string row_format() const;
  std::string properties() const;
};

/// What DESCRIBE FORMATTED tells of a table.
struct TableLayout {
  /// With its database.
  TableName name;
  std::string database;
  std::string bare_name;
  /// Those that it is partitioned by come last.
  std::vector<ColumnType> columns;
  size_t partition_columns = 0;
  /// Such as "Location" and "SerDe Library", and the properties of the table and its SerDe.
  std::map<std::string, std::string> facts;
  bool has_constraints = false;

  size_t stored_columns() const { return columns.size() - partition_columns; }
  std::string fact(const std::string& key) const;
  bool is_view() const { return fact("Table Type").ends_with("VIEW"); }
  /// Nothing unless its values are kept as delimited text. Hive's own INSERT writes whatever it is
  /// given there, so this limits what any load may hold.
  std::optional<TextLayout> text() const;
  /// Whether a file of such text may simply be moved into it.
  bool takes_text_files() const;
};

/// Nothing when there is no such table.
std::optional<TableLayout> describe_table(Database& database, const TableName& name);

/// It applies to the partitions that the table has, too.
std::string add_column_statement(Database& database, const TableName& table,
                                 const std::string& column, const std::string& type);

/// What follows the columns of a new table that holds any value of these types. `location` may be
/// empty.
std::string storage_clause(const std::vector<std::string>& types, const TextLayout& text = {},
                           const std::string& location = "");

}  // namespace decant::db::hive
