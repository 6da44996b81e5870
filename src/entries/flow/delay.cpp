#include <algorithm>

#include "base/cancellation.h"
#include "sdk/entry.h"
#include "sdk/whole_number.h"

namespace decant {
namespace {

/// Each is its length in seconds.
enum class Unit { Seconds = 1, Minutes = 60, Hours = 3600 };
constexpr Choice kUnits[] = {
    {Unit::Seconds, "seconds", "0"}, {Unit::Minutes, "minutes", "1"}, {Unit::Hours, "hours", "2"}};
constexpr int64_t kLongest = 1'000'000;

struct DelayOptions {
  Text time;
  Unit unit = Unit::Seconds;
};

void declare(DelayOptions& delay, Options& options) {
  options.text(delay.time, "time").xml("maximumTimeout").required().help("A whole number.");
  options.choice(delay.unit, "unit", kUnits).xml("scaletime").help("What the number counts.");
}

void run(const DelayOptions& options, EntryContext& context, Result& result) {
  const int64_t time = whole_number(options.time, 0, "the time", context);
  const int64_t seconds = std::clamp<int64_t>(time, 0, kLongest) * static_cast<int>(options.unit);
  context.log().basic("Waiting for " + counted(seconds, "second"));
  sleep_unless_stopped(std::chrono::seconds(seconds), context.stop());
  result.success = true;
}

void describe(EntrySpec<DelayOptions>& entry) {
  entry.name = "delay";
  entry.kettle = "DELAY";
  entry.family = "Jobs";
  entry.summary = "Waits for some time.";
  entry.example = "- delay: {time: 5, unit: minutes}";
  entry.keeps_errors = true;
  entry.implement(declare, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
