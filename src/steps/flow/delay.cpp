#include <algorithm>

#include "base/cancellation.h"
#include "sdk/step.h"
#include "sdk/whole_number.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

/// Each in milliseconds.
enum class Unit { Milliseconds = 1, Seconds = 1000, Minutes = 60'000, Hours = 3'600'000 };

constexpr Choice kUnits[] = {
    {Unit::Milliseconds, "milliseconds", "milliseconds"},
    {Unit::Seconds, "seconds", "seconds"},
    {Unit::Minutes, "minutes", "minutes"},
    {Unit::Hours, "hours", "hours"},
};

struct DelayOptions {
  Text time = "1";
  Unit unit = Unit::Seconds;
};

void declare(DelayOptions& delay, Options& options) {
  options.text(delay.time, "time")
      .xml("timeout")
      .help("How long to wait before each row, as a whole number.");
  options.choice(delay.unit, "unit", kUnits)
      .xml("scaletime")
      .absent("seconds")
      .forgiving()
      .help("The unit of that time.");
}

class Delay : public Step {
 public:
  explicit Delay(std::chrono::milliseconds time) : time_(time) {}

  void consume(const Batch& batch, StepContext& context) override {
    if (time_.count() == 0) return context.emit(batch);
    for (size_t row = 0; row < batch.rows(); ++row) {
      sleep_unless_stopped(time_, context.stop());
      context.emit(batch.slice(row, 1));
    }
  }

 private:
  std::chrono::milliseconds time_;
};

Bound bind(const DelayOptions& options, BindContext& context) {
  constexpr int64_t kMostMilliseconds = int64_t{366} * 24 * 3'600'000;
  const int64_t time = std::max<int64_t>(0, whole_number(options.time, 0, "the delay", context));
  const auto unit = static_cast<int64_t>(options.unit);
  if (time > kMostMilliseconds / unit) throw Error("limit", "a delay lasts a year at most");
  return {context.input(), std::make_unique<Delay>(std::chrono::milliseconds(time * unit))};
}

void describe(StepSpec<DelayOptions>& step) {
  step.name = "delay";
  step.kettle = "Delay";
  step.family = "Flow";
  step.summary = "Waits before it passes each row on.";
  step.example = "- delay: {time: 200, unit: milliseconds}";
  step.any_fields = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
