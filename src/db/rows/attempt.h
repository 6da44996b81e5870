#pragma once

#include <functional>
#include <optional>

#include "db/database.h"

namespace decant::db {

/// Runs `work` so that its failure leaves the open transaction as it was, and returns that
/// failure. It throws what nothing could go on from: a lost connection or transaction, or a stop.
std::optional<Error> attempt(Database& database, const std::function<void()>& work);

/// Whether the error is about one row's values, so that other rows may succeed.
bool blames_the_row(const Error& error);

/// Runs `work` for each row, and gives a rejection for each failure that `rejects` accepts. Without
/// `go_on` it stops at the first, and the transaction must then be rolled back.
Rejections attempt_rows(Database& database, size_t rows, bool go_on,
                        const std::function<void(size_t)>& work,
                        bool (*rejects)(const Error&) = blames_the_row);

}  // namespace decant::db
