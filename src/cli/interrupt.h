#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

namespace decant::cli {

/// Asks for a stop at Ctrl-C, SIGTERM or SIGHUP, so that the run can cancel its queries and roll
/// back. A second signal ends the process at once.
std::stop_token stop_on_interrupt();

/// Writes what may be lost: a failure is passed over, and so is a reader who still takes nothing
/// some seconds after such a signal.
void write_log(int descriptor, std::string_view text);

/// While it lives, the line that announces such a stop goes to the sink instead of standard error.
class InterruptNotice {
 public:
  using Sink = std::function<void(std::string_view)>;

  explicit InterruptNotice(Sink sink);
  InterruptNotice(const InterruptNotice&) = delete;
  InterruptNotice& operator=(const InterruptNotice&) = delete;
  ~InterruptNotice();
};

}  // namespace decant::cli
