#pragma once

#include <stop_token>

namespace decant::cli {

/// Asks for a stop at Ctrl-C, SIGTERM or SIGHUP, so that the run can cancel its queries and roll
/// back. A second signal ends the process at once.
std::stop_token stop_on_interrupt();

}  // namespace decant::cli
