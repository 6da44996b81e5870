#include <algorithm>

#include "base/cancellation.h"
#include "entries/files/file_work.h"

namespace decant {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr int64_t kDefaultCycle = 60;
constexpr int64_t kLongestWait = 1'000'000'000;

struct WaitOptions {
  Text path;
  Text timeout;
  Text cycle = "5";
  bool success_on_timeout = false;
  bool until_stable = false;
  bool add_to_result = false;
};

void declare(WaitOptions& wait, Options& options) {
  options.text(wait.path, "path")
      .xml("filename")
      .role(Role::Path)
      .required()
      .help("The file or folder to wait for.");
  options.text(wait.timeout, "timeout")
      .xml("maximum_timeout")
      .help("The most seconds to wait for it; 0 or nothing for no end.");
  options.text(wait.cycle, "every").xml("check_cycle_time").help("Seconds between two looks.");
  options.flag(wait.success_on_timeout, "success_on_timeout")
      .help("Succeeds even when the file never came.");
  options.flag(wait.until_stable, "until_stable")
      .xml("file_size_check")
      .help("Waits on until its size is the same at two looks.");
  options.flag(wait.add_to_result, "add_to_result")
      .xml("add_filename_result")
      .help("Names the file in the result.");
}

milliseconds seconds_of(const Text& text, int64_t otherwise, std::string_view what,
                        const Scope& scope) {
  const int64_t seconds = scope.resolve_integer(text, otherwise, what);
  return std::chrono::seconds(std::min(seconds > 0 ? seconds : otherwise, kLongestWait));
}

void run(const WaitOptions& options, EntryContext& context, Result& result) {
  FileWork work(context, result);
  const std::string path = work.path(options.path);
  const milliseconds timeout = seconds_of(options.timeout, 0, "the time-out", context);
  const milliseconds cycle = seconds_of(options.cycle, kDefaultCycle, "the pause", context);
  const auto end = timeout.count() > 0 ? Clock::now() + timeout : Clock::time_point::max();
  context.log().basic("Waiting for " + path);

  std::optional<files::FileInfo> found;
  while (!(found = files::find_info(path))) {
    const auto left = std::chrono::ceil<milliseconds>(end - Clock::now());
    if (left.count() <= 0) {
      context.log().basic(path + " did not come in time");
      result.success = options.success_on_timeout;
      return;
    }
    sleep_unless_stopped(std::min(cycle, left), context.stop());
  }
  for (int64_t size = -1; options.until_stable && size != found->size;) {
    size = found->size;
    sleep_unless_stopped(cycle, context.stop());
    found = files::existing_info(path);
  }
  if (options.add_to_result && !found->is_folder) work.add_to_result(path);
  result.success = true;
}

void describe(EntrySpec<WaitOptions>& entry) {
  entry.name = "wait_for_file";
  entry.kettle = "WAIT_FOR_FILE";
  entry.summary = "Waits until a file is there.";
  entry.example = "- wait_for_file: {path: in/orders.csv, timeout: 3600, until_stable: true}";
  entry.implement(declare, run);
  describe_file_entry(entry);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
