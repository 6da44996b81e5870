#pragma once

#include "cli/command.h"
#include "state/metastore.h"

// What `decant saved` does with the jobs that `sqoop job --create` saves.

namespace decant::cli {

int run_sqoop_job(state::Metastore& metastore, const std::string& name, const Arguments& arguments);

/// To `value`, or with "start" to before the first row. Returns a sentence on what that means.
std::string reset_sqoop_job(state::Metastore& metastore, const std::string& name,
                            const std::string& value, const Arguments& arguments);

/// Brings over the jobs of Sqoop's own metastore. One whose name is taken stays as it is here.
int import_sqoop_jobs(state::Metastore& metastore, const Arguments& arguments);

}  // namespace decant::cli
