#pragma once

#include <map>

#include "db/rows/table.h"

namespace decant {

/// A temporary copy of a table, which a trial changes in its place.
struct StandIn {
  db::Database* database;
  db::TableName real;
  db::TableName copy;
  /// Those that steps have named, as SQL spells them.
  std::vector<std::string> columns;
  bool is_written = false;
  bool is_emptied = false;
};

/// The stand-ins of one connection, by the real table's name.
class StandIns {
 public:
  /// Makes the copy when first asked. It has the table's rows and types, and no constraint.
  db::Table in_place_of(db::Table real, db::Database& database, bool writes, bool empties);
  const std::map<std::string, StandIn>& all() const { return tables_; }

 private:
  std::map<std::string, StandIn> tables_;
};

/// For what a trial can neither do nor leave out. `what` completes "a trial cannot ...".
Error beyond_a_trial(std::string_view what);

}  // namespace decant
