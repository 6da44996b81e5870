#pragma once

#include "sdk/database_use.h"
#include "sdk/partitioning.h"

namespace decant {

/// Lets the tasks of a cluster each read some pages of a query's table, in one snapshot. That takes
/// PostgreSQL, and a query that only picks columns and rows of one table. `use_of` gives the query,
/// or a table to read whole.
Partitioning in_page_ranges(const std::function<DatabaseUse(const Scope&)>& use_of);

}  // namespace decant
