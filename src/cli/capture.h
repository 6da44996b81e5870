#pragma once

#include "engine/run.h"
#include "values/plain_text.h"

namespace decant::cli {

/// Records the rows that steps write, as JSON lines: a step's fields, then each of its rows.
RowTap capture_to(const std::string& path);

}  // namespace decant::cli
