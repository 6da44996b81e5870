#pragma once

#include <functional>
#include <optional>
#include <string>

#include "db/database.h"

namespace decant::db {

/// A table that is known to be there. Finding it and its columns leaves a transaction unharmed.
class Table {
 public:
  /// Throws "unknown_table", with the nearest name. `dialect` spells the columns.
  Table(Database& database, Dialect dialect, TableName name);

  const TableName& name() const { return name_; }
  /// Nothing for what the catalogue does not list, such as a synonym.
  const std::optional<TableInfo>& info() const { return info_; }

  /// A column as SQL spells it, found in any letter case. Throws "unknown_column".
  std::string column(std::string_view written) const;
  /// Of a column that `column` spelt; null where the catalogue does not list it.
  const ColumnInfo* column_info(std::string_view spelt) const;

  /// From now on statements go to a copy of the table, and `on_column` hears of each column named.
  void redirect(TableName copy, std::function<void(const std::string&)> on_column);
  bool is_copy() const { return on_column_ != nullptr; }

 private:
  std::string spelling(std::string_view written) const;
  std::optional<Error> probe(std::string_view selected) const;

  Database* database_;
  Dialect dialect_;
  TableName name_;
  std::optional<TableInfo> info_;
  std::function<void(const std::string&)> on_column_;
};

/// Whether a table, view or synonym of that name can be read, which is how Kettle asks.
bool has_table(Database& database, const TableName& name);

}  // namespace decant::db
