#include "db/rows/attempt.h"

namespace decant::db {

std::optional<Error> attempt(Database& database, const std::function<void()>& work) {
  const bool guarded = database.in_transaction();
  if (guarded) database.savepoint();
  try {
    work();
  } catch (const Error& error) {
    if (error.code() == "connection") throw;
    try {
      if (guarded) database.undo_savepoint();
    } catch (const Error&) {
      // The failure took the whole transaction with it, as a deadlock does on MySQL.
      throw error;
    }
    return error;
  }
  if (guarded) database.keep_savepoint();
  return std::nullopt;
}

bool blames_the_row(const Error& error) {
  return error.code() == "row_refused" || error.code() == "bad_value";
}

Rejections attempt_rows(Database& database, size_t rows, bool go_on,
                        const std::function<void(size_t)>& work, bool (*rejects)(const Error&)) {
  Rejections rejections;
  for (size_t row = 0; row < rows && (go_on || rejections.empty()); ++row) {
    std::optional<Error> failure;
    if (go_on) {
      failure = attempt(database, [&] { work(row); });
    } else {
      try {
        work(row);
      } catch (const Error& error) {
        failure = error;
      }
    }
    if (!failure) continue;
    if (!rejects(*failure)) throw Error(*failure);
    const Diagnostic& why = failure->diagnostic();
    rejections.push_back(
        {.row = row, .message = why.message, .field = why.field, .help = why.help});
  }
  return rejections;
}

}  // namespace decant::db
