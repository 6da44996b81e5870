#pragma once

#include "copy/database/row_sink.h"
#include "copy/database/transaction.h"

namespace decant::copy {

/// How one load's rows are to be written.
struct WriterPlan {
  Load load;
  Destination table;
  /// The table may hold some of the rows' keys, or the rows may repeat one.
  bool merges = false;
  /// The rows must not reach the table before all have been read.
  bool holds_back = false;
  Names after_rows;
  std::optional<DropWatch> watch;
};

/// The table is ready, and the position is claimed.
std::unique_ptr<TableWriter> table_writer(std::shared_ptr<Transaction> transaction,
                                          std::shared_ptr<CreatedTypes> types, WriterPlan plan);

}  // namespace decant::copy
