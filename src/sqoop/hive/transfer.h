#pragma once

#include "copy/copy_run.h"
#include "sqoop/export_column.h"
#include "sqoop/hive/options.h"
#include "sqoop/import/options.h"
#include "sqoop/row_origins.h"

namespace decant::sqoop {

/// The table of --hive-import or --hcatalog-table, as the target of a copy. It gives the plan,
/// which has its source, the table to read. `bytes` counts those of the rows, and must outlive it.
std::unique_ptr<copy::Target> hive_target(const CommandLine& line, const ImportOptions& options,
                                          copy::CopyPlan& plan, const Session& session,
                                          uint64_t& bytes);

/// The rows of an export's --hcatalog-table, in the types of the columns, which go by name.
/// `origins` must outlive it.
std::unique_ptr<copy::Source> hive_source(const CommandLine& line,
                                          std::vector<ExportColumn> columns, RowOrigins& origins,
                                          const Session& session);

}  // namespace decant::sqoop
