#pragma once

#include "copy/copy_run.h"

namespace decant::copy {

/// The tables that a control table lists. It is looked for in the target, and then in the source.
std::vector<TableSpec> read_control_table(const std::string& name, CopyPlan& plan,
                                          const std::stop_token& stop);

}  // namespace decant::copy
