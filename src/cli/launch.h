#pragma once

#include "cli/console.h"
#include "documents/document.h"

namespace decant::cli {

/// Runs a transformation or job from the command line, shown on the console, until it ends or is
/// interrupted.
Status run_document(const AnyDocument& document, Runtime& runtime, Console& console,
                    const std::vector<std::string>& arguments, const RowTap& tap = {});

}  // namespace decant::cli
