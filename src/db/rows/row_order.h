#pragma once

#include "db/rows/table.h"

namespace decant::db {

/// Why writing the rows of different keys to a table in another order could give another result,
/// such as "it has triggers"; empty when it could not. `updated` are the columns whose values may
/// change, as SQL spells them. Where it cannot tell, it gives a reason.
std::string why_row_order_matters(Database& database, const Table& table,
                                  const std::vector<std::string>& updated);

}  // namespace decant::db
