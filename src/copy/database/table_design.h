#pragma once

#include "copy/database/created_types.h"
#include "copy/database/fitting.h"
#include "copy/endpoint.h"

namespace decant::copy {

/// What must be done to a target for its table to take a load.
struct TableDesign {
  TablePlace place;
  bool is_new = false;
  Names before_rows;
  /// A key is built faster at once than row by row.
  Names after_rows;
};

/// `found` is the target's table, if it is there. Throws "type_conflict" for a column that can
/// hold none of its source's values.
TableDesign design_table(db::Database& target, CreatedTypes& types, const Load& load,
                         const std::optional<FoundTable>& found);

/// The way of one source column into a table.
struct ColumnRoute {
  /// Among the columns of the load's shape.
  size_t source;
  /// The target's column.
  std::string name;
  Fitting fitting;
  bool nullable = true;
  bool is_key = false;
  bool is_identity = false;
  /// The target may call keys equal that the source tells apart.
  bool needs_exact_match = false;
};

/// For the source's columns that the table has and does not generate.
std::vector<ColumnRoute> route_columns(db::Product product, const Load& load,
                                       const FoundTable& table);

/// What to do about a column that cannot hold its source's values, with the DDL where there is any.
std::string mending_advice(db::Database& target, CreatedTypes& types, const Load& load,
                           const TablePlace& place, const ColumnRoute& route);

/// The source's columns that name a row: the keys of a merge, and else the primary key.
std::vector<size_t> key_columns(const Load& load);

}  // namespace decant::copy
