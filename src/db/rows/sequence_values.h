#pragma once

#include "db/database.h"

namespace decant::db {

/// Takes at least one value from a sequence, and gives them as Integers.
Column next_values(Database& database, const TableName& sequence, size_t count,
                   const Conventions& conventions);

}  // namespace decant::db
