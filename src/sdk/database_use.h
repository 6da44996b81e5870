#pragma once

#include <string>

#include "base/variables.h"

namespace decant {

/// How a step will use a database. The run plans its transactions from these before any row flows.
struct DatabaseUse {
  enum class Kind {
    Query,      ///< Streams the rows of `sql`.
    Lookup,     ///< Reads `table`, and must see what this run wrote there.
    Write,      ///< Changes `table` and nothing else.
    OpaqueSql,  ///< Runs `sql`, which may do anything.
  };

  Kind kind = Kind::Query;
  Text connection;
  /// With its variables resolved. Empty when rows name the table.
  std::string table;
  std::string sql;
  std::string schema;
  /// A Write that first empties its table.
  bool truncates = false;
  /// OpaqueSql that runs before any row flows, and never again.
  bool once = false;
};

}  // namespace decant
