#pragma once

#include <map>

#include "copy/database/catalog.h"
#include "copy/database/sql_type.h"

namespace decant::copy {

/// A source's column, for which a target needs one.
struct WantedColumn {
  SqlType type;
  bool is_key = false;
};

/// The type of a Hive column that holds the values of this one.
std::string hive_type(const SqlType& type);

/// Chooses the types of the columns that a copy makes in one database. Any thread may use it.
class CreatedTypes {
 public:
  /// For each column of a table, a native type that holds its values.
  Names of(db::Database& target, const std::vector<WantedColumn>& columns);

 private:
  bool keeps_native_type(db::Database& target, const SqlType& type);
  bool postgres_has(db::Database& target, const std::string& type);
  Names for_mysql(db::Database& target, const std::vector<WantedColumn>& columns);

  std::mutex mutex_;
  std::map<std::string, bool> postgres_types_;
  std::set<std::string> mysql_collations_;
};

}  // namespace decant::copy
