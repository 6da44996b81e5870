#include "sdk/step.h"

#include "sdk/registry.h"

namespace decant {
namespace {

class Source : public Step {
 public:
  explicit Source(std::function<void(StepContext&)> run) : run_(std::move(run)) {}
  void finish(StepContext& context) override { run_(context); }

 private:
  std::function<void(StepContext&)> run_;
};

}  // namespace

Bound map_batches(SchemaPtr output, BatchMap map) {
  return {.output = std::move(output), .map = std::move(map)};
}

Bound produce(SchemaPtr output, std::function<void(StepContext&)> run) {
  return {std::move(output), std::make_unique<Source>(std::move(run))};
}

void Output::emit_except(const Batch& output, const Batch& input, const Rejections& rejections) {
  if (rejections.empty()) return emit(output);
  reject(input, rejections);
  Rows kept;
  auto rejection = rejections.begin();
  for (size_t row = 0; row < output.rows(); ++row) {
    if (rejection != rejections.end() && rejection->row == row) {
      ++rejection;
    } else {
      kept.push_back(row);
    }
  }
  emit(output.take(kept));
}

void add_step_type(StepType type) { Registry<StepType>::instance().add(std::move(type)); }

const StepType* find_step_type(std::string_view type, Syntax syntax) {
  return Registry<StepType>::instance().find(type, syntax);
}

std::vector<const StepType*> step_types() { return Registry<StepType>::instance().sorted(); }

}  // namespace decant
