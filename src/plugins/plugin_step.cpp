#include "plugins/plugin_step.h"

#include "plugins/arrow_batches.h"
#include "plugins/host.h"
#include "values/conversion.h"

namespace decant::plugins {
namespace {

class PluginStep : public Step {
 public:
  PluginStep(const DecantStep& step, const Values& values) : step_(step), values_(values) {}
  PluginStep(const PluginStep&) = delete;
  PluginStep& operator=(const PluginStep&) = delete;
  ~PluginStep() override {
    if (state_ != nullptr && step_.release != nullptr) step_.release(state_);
  }

  SchemaPtr bind(BindContext& context) {
    Schema own;
    Schema output = extends_rows() ? *context.input() : Schema();
    Host host(values_, context);
    host.on_field = [&](const char* name, const char* type_name) {
      const std::optional<Type> type = parse_type(type_name);
      if (!type) throw Error("bad_plugin", "the plug-in asks for the type \"{}\"", type_name);
      output.add(own[own.add(make_field(name, *type, context.conventions()))]);
    };
    Owned<ArrowSchema> input;
    export_schema(*context.input(), input);
    host.conclude(step_.bind(&host, &input, &state_));
    own_ = share(std::move(own));
    return output_ = share(std::move(output));
  }

  void consume(const Batch& batch, StepContext& context) override {
    Rejections rejections;
    std::optional<Batch> added;
    Host host(values_, context);
    host.on_rejection = [&](Rejection rejection) {
      const bool in_order = rejections.empty() || rejections.back().row < rejection.row;
      if (!in_order || rejection.row >= batch.rows()) throw misuse("rejects rows out of order");
      rejections.push_back(std::move(rejection));
    };
    host.on_batch = [&](ArrowArray& array) {
      const Batch rows = import_batch(array, own_);
      if (!extends_rows()) return context.emit(rows);
      if (added) throw misuse("emits twice for one batch");
      added = rows;
    };
    Owned<ArrowArray> input;
    export_batch(batch, input);
    if (step_.consume != nullptr) host.conclude(step_.consume(&host, state_, &input));
    if (!extends_rows()) return context.reject(batch, rejections);
    if (own_->size() == 0) return context.emit_except(batch, batch, rejections);
    if (!added || added->rows() != batch.rows()) throw misuse("does not give a row for each row");
    context.emit_except(batch.extended(output_, added->stored()), batch, rejections);
  }

  void finish(StepContext& context) override {
    Host host(values_, context);
    if (!extends_rows()) {
      host.on_batch = [&](ArrowArray& array) { context.emit(import_batch(array, own_)); };
    }
    if (step_.finish != nullptr) host.conclude(step_.finish(&host, state_));
  }

 private:
  static Error misuse(std::string_view what) { return Error("bad_plugin", "the plug-in {}", what); }
  bool extends_rows() const { return (step_.flags & DECANT_EXTENDS_ROWS) != 0; }

  const DecantStep& step_;
  const Values& values_;
  void* state_ = nullptr;
  SchemaPtr own_;
  SchemaPtr output_;
};

}  // namespace

Bound bind_plugin_step(const DecantStep& step, const Values& values, BindContext& context) {
  auto running = std::make_unique<PluginStep>(step, values);
  SchemaPtr output = running->bind(context);
  return {std::move(output), std::move(running)};
}

}  // namespace decant::plugins
