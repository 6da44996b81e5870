#pragma once

#include <stop_token>
#include <string>

#include "base/log.h"

namespace decant::server {

/// Does one task in this process, and returns whether it succeeded. `print` gets its events, each a
/// line of JSON; the last is its "result" or its "failure".
bool do_task(const std::string& request, const Log::Sink& print, const Log::Sink& log,
             std::stop_token stop);

}  // namespace decant::server
