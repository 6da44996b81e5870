#pragma once

#include "sqoop/tool.h"

namespace decant::sqoop {

/// Throws for flags that are missing or do not go together, without connecting.
void check_export(const CommandLine& line);

/// Runs an `export`, whole or not at all, and returns the number of records that it read.
uint64_t run_export(const CommandLine& line, const Session& session);

}  // namespace decant::sqoop
