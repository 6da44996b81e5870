#pragma once

#include "copy/copy_run.h"

namespace decant::copy {

/// Where a table is appended to incrementally, reads the rows that its next run will deliver, and
/// stores nothing. Otherwise it gives no rows: a merge may deliver again what is there already.
///
/// The stored position, which is read by this call, tells the cursor and the mode, so `table` need
/// not. The arguments must outlive the result.
Part next_append(CopyPlan& plan, const TableSpec& table, const TableShape& shape);

}  // namespace decant::copy
