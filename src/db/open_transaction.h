#pragma once

#include "db/database.h"

namespace decant::db {

/// For the end of a user's script on a connection of its own. The server would silently drop what
/// an open transaction holds, which Kettle reports as a success.
inline void refuse_open_transaction(const Database& database) {
  if (!database.in_transaction()) return;
  throw Error("open_transaction", "the SQL began a transaction and did not end it")
      .note("what it did in that transaction is undone")
      .help("end the SQL with COMMIT");
}

}  // namespace decant::db
