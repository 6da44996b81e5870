#pragma once

#include "copy/database/catalog.h"

// The first half of a replace. `keys` are all of the database's foreign keys.

namespace decant::copy {

/// Throws "referenced_table" if rows of any other table refer to one of these.
void refuse_to_orphan(db::Database& database, const std::vector<TablePlace>& tables,
                      const std::vector<ForeignKey>& keys);

/// In the open transaction. The tables come parents first, and `refuse_to_orphan` has passed them.
/// `is_read` says that this run reads from the same database.
void empty_tables(db::Database& database, const std::vector<TablePlace>& tables,
                  const std::vector<ForeignKey>& keys, bool is_read);

}  // namespace decant::copy
