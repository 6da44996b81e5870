#include <algorithm>

#include "base/cancellation.h"
#include "sdk/partitioning.h"
#include "sdk/whole_number.h"
#include "steps/flow/row_printer.h"

namespace decant {
namespace {

enum class Mode { Fail, Stop, StopSources };

constexpr Choice kModes[] = {
    {Mode::Fail, "fail", "ABORT_WITH_ERROR"},
    {Mode::Stop, "stop", "ABORT"},
    {Mode::StopSources, "stop_sources", "SAFE_STOP"},
};

struct AbortOptions {
  Text message;
  Text threshold = "0";
  Mode mode = Mode::Fail;
  bool log_rows = false;
};

void declare(AbortOptions& abort, Options& options) {
  options.text(abort.message, "message").help("Why the run ends.");
  options.text(abort.threshold, "threshold")
      .xml("row_threshold")
      .help("How many rows pass before the next one ends the run.");
  options.choice(abort.mode, "mode", kModes)
      .xml("abort_option")
      .help(
          "`fail` ends the run with an error. `stop` ends it at once without one, and nothing is "
          "published. `stop_sources` reads no more rows, and finishes those under way.");
  options.flag(abort.log_rows, "log_rows")
      .xml("always_log_rows")
      .help("Logs the rows that pass below the threshold.");
  options.after_kettle([&abort](const Node& step) {
    if (step.text_at("abort_option").empty() && !step.flag_at("abort_with_error", true)) {
      abort.mode = Mode::Stop;
    }
  });
  options.passes_over("abort_with_error");
}

class Abort : public Step {
 public:
  explicit Abort(AbortOptions options) : options_(std::move(options)) {}

  void start(StepContext& context) override {
    const int64_t threshold = whole_number(options_.threshold, 0, "the threshold", context);
    threshold_ = std::max<int64_t>(threshold, 0);
  }

  void consume(const Batch& batch, StepContext& context) override {
    if (seen_ > threshold_) return context.emit(batch);
    const size_t harmless = std::min(batch.rows(), threshold_ - seen_);
    const RowPrinter printer(batch, context.conventions());
    const LogLevel level = options_.log_rows ? LogLevel::Minimal : LogLevel::Rowlevel;
    for (size_t row = 0; context.log().shows(level) && row < harmless; ++row) {
      context.log().write(level, message("Seen row nr {} : {}", seen_ + row + 1, printer.row(row)));
    }
    seen_ += batch.rows();
    const bool goes_on = harmless == batch.rows() || options_.mode == Mode::StopSources;
    context.emit(goes_on ? batch : batch.slice(0, harmless + 1));
    if (harmless < batch.rows()) end_run(printer.row(harmless), context);
  }

 private:
  void end_run(const std::string& row, StepContext& context) const {
    std::string reason = context.resolve(options_.message);
    if (reason.empty()) reason = message("Aborting after having seen {} rows.", threshold_ + 1);
    const std::string cause = message("row {} caused it: {}", threshold_ + 1, row);
    if (options_.mode == Mode::Fail) throw Error("aborted", "{}", reason).note(cause);
    context.log().write(LogLevel::Error, reason + "\n" + cause);
    if (options_.mode == Mode::StopSources) return context.stop_sources();
    context.stop_quietly();
    throw Cancelled{};
  }

  AbortOptions options_;
  size_t threshold_ = 0;
  size_t seen_ = 0;
};

Bound bind(const AbortOptions& options, BindContext& context) {
  return {context.input(), std::make_unique<Abort>(options)};
}

Partitioning partitioning(const AbortOptions& abort, const Scope& /*scope*/) {
  if (abort.mode == Mode::StopSources) return {Partitioning::Kind::StopsSources};
  return Partitioning::single("it ends the whole run");
}

void describe(StepSpec<AbortOptions>& step) {
  step.name = "abort";
  step.kettle = "Abort";
  step.family = "Flow";
  step.summary = "Ends the run when rows reach it.";
  step.example = "- abort: {message: Too many bad rows, threshold: 10}";
  step.any_fields = true;
  step.aborts = true;
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
