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

/// Commits. When the connection is lost meanwhile, the error says what nobody can know.
inline void commit_or_doubt(Database& database) {
  try {
    database.commit();
  } catch (Error& error) {
    if (error.code() == "connection") {
      error.note("it is not known whether " + database.address().display() + " committed");
    }
    throw;
  }
}

}  // namespace decant::db
