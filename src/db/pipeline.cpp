#include "db/pipeline.h"

#include <algorithm>

namespace decant::db {
namespace {

bool sent_together(Statement& statement, const Batch& parameters, uint64_t most_each,
                   const TakeAnswers& take) {
  auto* pipelined = dynamic_cast<Pipelined*>(&statement);
  return pipelined != nullptr && parameters.rows() > 1 &&
         pipelined->send_each(parameters, most_each, take);
}

}  // namespace

void execute_each(Statement& statement, const Batch& parameters) {
  if (sent_together(statement, parameters, 0, {})) return;
  for (size_t row = 0; row < parameters.rows(); ++row) statement.execute(parameters, row);
}

void query_each(Statement& statement, const Batch& parameters, uint64_t most_each,
                const TakeAnswers& take) {
  if (sent_together(statement, parameters, most_each, take)) return;
  for (size_t row = 0; row < parameters.rows(); ++row) {
    const std::unique_ptr<Reader> reader = statement.query(parameters, row);
    uint64_t left = most_each;
    // To the end, since abandoning a query could cancel it, and the transaction with it.
    while (const std::optional<Batch> batch = reader->next()) {
      const size_t rows = std::min<uint64_t>(left, batch->rows());
      if (rows > 0) take(batch->slice(0, rows), Rows(rows, row));
      left -= rows;
    }
  }
}

}  // namespace decant::db
