#pragma once

#include "cli/copy_session.h"

namespace decant::cli {

/// --key, --repair, --limit and --json.
const std::vector<Flag>& verifying_flags();

/// Compares the session's tables as those flags say, prints the differences, and gives the exit
/// status.
int verify_tables(CopySession& session, const Arguments& arguments);

}  // namespace decant::cli
