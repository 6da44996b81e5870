#pragma once

#include "sqoop/hsqldb_script.h"

// Sqoop keeps and shows a job as properties, such as "db.table" for --table.

namespace decant::sqoop {

/// As `job --show` lists them. A password is starred out.
CommandLine::Values properties_of(const CommandLine& line);

/// The command line that made the job, with its last value. It keeps flags that decant refuses, so
/// that the job fails by their names instead of running without them.
CommandLine line_of(const StoredJob& job);

}  // namespace decant::sqoop
