#include "sdk/siblings.h"
#include "sdk/step.h"
#include "spill/row_buffer.h"
#include "steps/rows/keys.h"

namespace decant {
namespace {

struct HoldOptions {
  bool last_only = false;
  Text temp_folder;
};

void declare(HoldOptions& hold, Options& options) {
  options.flag(hold.last_only, "last_only")
      .xml("pass_all_rows")
      .inverted()
      .help("Passes only the last row on.");
  options.text(hold.temp_folder, "temp_folder")
      .xml("directory")
      .role(Role::Folder)
      .help("Where rows go that outgrow `--memory`; $TMPDIR by default.");
  options.passes_over("prefix|cache_size|compress");
}

class Hold : public Step {
 public:
  explicit Hold(HoldOptions options) : options_(std::move(options)) {}

  void start(StepContext& context) override {
    if (options_.last_only) return;
    const SpillSettings spill = spill_settings(context, options_.temp_folder);
    held_.emplace(spill.budget, spill.folder);
  }

  void consume(const Batch& batch, StepContext& /*context*/) override {
    if (held_) return held_->add(batch);
    last_ = batch.slice(batch.rows() - 1, 1);
  }

  void finish(StepContext& context) override {
    context.siblings().reveal_files();
    if (held_) held_->for_each([&](const Batch& batch) { context.emit(batch); });
    if (!last_.empty()) context.emit(last_);
  }

 private:
  HoldOptions options_;
  std::optional<RowBuffer> held_;
  Batch last_;
};

Bound bind(const HoldOptions& options, BindContext& context) {
  return {context.input(), std::make_unique<Hold>(options)};
}

void describe(StepSpec<HoldOptions>& step) {
  step.name = "hold";
  step.kettle = "BlockingStep";
  step.family = "Flow";
  step.summary =
      "Holds its rows back until its input has ended. The steps after it see the tables and files "
      "that those before it wrote.";
  step.example = "- hold: {last_only: true}";
  // It often gathers unrelated branches, only to learn that all have ended.
  step.any_fields = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
