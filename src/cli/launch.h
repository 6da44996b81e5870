#pragma once

#include "cli/console.h"
#include "documents/document.h"

namespace decant::cli {

/// Runs a transformation or job from the command line, shown on the console, until it ends or is
/// interrupted. `adjust` may change the launch first.
Status run_document(const AnyDocument& document, Runtime& runtime, Console& console,
                    const std::vector<std::string>& arguments,
                    const std::function<void(Launch&)>& adjust = {});

}  // namespace decant::cli
