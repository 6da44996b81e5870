#pragma once

#include "copy/copy_run.h"
#include "state/incremental_read.h"

namespace decant::copy {

/// Rows that an append is about to read, and of which no position says whether they were delivered.
struct UnlistedRows {
  /// Those above it are meant; without one, all.
  std::optional<state::Mark> floor;
  /// Those whose cursor is NULL are meant too, and with this no others.
  bool only_nulls = false;
  /// Another source has gone on from the floor. The position still lists the NULL rows.
  bool was_taken_over = false;
};

/// The error to stop with, if the target holds one of those rows already.
///
/// Rows are matched by their cursor and keys, since the rest may have been edited. Those that
/// another source has marked with its own constant in an added column do not count.
std::optional<Error> find_held_row(CopyPlan& plan, const TableSpec& table, const TableShape& shape,
                                   const UnlistedRows& unlisted, const CopyContext& context);

}  // namespace decant::copy
