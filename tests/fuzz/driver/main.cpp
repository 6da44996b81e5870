// Feeds a target the files that it is given, or inputs that are made from them.

#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <filesystem>

#include "base/file_text.h"
#include "base/plain_file.h"
#include "base/text.h"
#include "mutator.h"
#include "target.h"

namespace decant::fuzz {
namespace {

// For one input. Even under a sanitizer, these are far above what any seed needs.
constexpr time_t kMostCpuSeconds = 10;
constexpr unsigned kMostSeconds = 200;
constexpr int64_t kMostKilobytes = int64_t{1} << 20;

extern "C" void on_timeout(int /*signal*/) {
  constexpr std::string_view kText = "broken promise: an input is parsed in time\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kText.data(), kText.size());
  std::abort();
}

void feed(const std::string& input) {
  const itimerval timer{.it_value = {.tv_sec = kMostCpuSeconds}};
  setitimer(ITIMER_PROF, &timer, nullptr);
  alarm(kMostSeconds);
  // A block of exactly this size lets ASan see a read past its end.
  const std::vector<uint8_t> bytes(input.begin(), input.end());
  LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  require(usage.ru_maxrss < kMostKilobytes, "an input is parsed within 1 GB");
}

std::vector<std::string> seeds_in(const std::string& folder) {
  std::vector<std::string> seeds;
  for (const auto& file : std::filesystem::directory_iterator(folder))
    seeds.push_back(read_whole_file(file.path()));
  require(!seeds.empty(), "there are seeds");
  std::ranges::sort(seeds);
  return seeds;
}

/// Each input is first written to the file `input`, where it stays if it ends the process.
/// Prints how many inputs there were, and of how many nothing was refused.
void mutate(const std::string& folder, uint64_t number, int64_t most_inputs, double cpu_seconds) {
  Mutator mutator(seeds_in(folder), number);
  int64_t count = 0;
  int64_t accepted = 0;
  for (; count < most_inputs && static_cast<double>(std::clock()) < cpu_seconds * CLOCKS_PER_SEC;
       ++count) {
    const std::string input = mutator.next();
    PlainFile("input").write(input);
    const int64_t refused = refusals();
    feed(input);
    if (refusals() == refused) ++accepted;
    std::filesystem::remove("input");
  }
  std::puts(message("{} {}", count, accepted).c_str());
}

}  // namespace
}  // namespace decant::fuzz

// NOLINTNEXTLINE(bugprone-exception-escape): an exception that escapes is what a run looks for.
int main(int count, char** words) {
  using namespace decant;
  const std::vector<std::string> arguments(words + 1, words + count);
  std::signal(SIGPROF, fuzz::on_timeout);
  std::signal(SIGALRM, fuzz::on_timeout);
  if (arguments.size() == 5 && arguments[0] == "--mutate") {
    fuzz::mutate(arguments[1], std::stoull(arguments[2]), std::stoll(arguments[3]),
                 std::stod(arguments[4]));
  } else if (arguments.empty() || arguments[0].starts_with('-')) {
    std::fputs("Takes FILE..., or --mutate SEED_FOLDER NUMBER INPUTS CPU_SECONDS\n", stderr);
    return 2;
  } else {
    for (const std::string& file : arguments) fuzz::feed(read_whole_file(file));
  }
  return 0;
}
