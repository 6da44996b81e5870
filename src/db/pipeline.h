#pragma once

#include <functional>

#include "db/database.h"

namespace decant::db {

// These run a statement for each row of a batch, in order. Where the driver can, they send many
// before they wait for an answer. An error does not say which row caused it, nor how many ran, so
// use them where the work can be undone and done again a row at a time.

/// Gets some rows of the answers, in order, and for each the row of parameters that asked for it.
using TakeAnswers = std::function<void(const Batch& rows, const Rows& asked_by)>;

void execute_each(Statement& statement, const Batch& parameters);
/// Keeps the first `most_each` rows of every answer. `take` may not use the connection.
void query_each(Statement& statement, const Batch& parameters, uint64_t most_each,
                const TakeAnswers& take);

/// What a driver's statement adds to be sent many times in one round trip.
class Pipelined {
 public:
  virtual ~Pipelined() = default;
  /// With a `most_each` of 0, no rows are wanted. False when it sent nothing, because this
  /// statement must go singly.
  virtual bool send_each(const Batch& parameters, uint64_t most_each, const TakeAnswers& take) = 0;
};

}  // namespace decant::db
