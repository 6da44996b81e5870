#include "steps/job/added_values.h"

namespace decant {
namespace {

class AddValues : public Step {
 public:
  AddValues(SchemaPtr output, std::function<std::vector<Value>(StepContext&)> values)
      : output_(std::move(output)), values_(std::move(values)) {}

  void consume(const Batch& batch, StepContext& context) override {
    std::vector<Column> columns;
    for (const Value& value : values_(context))
      columns.push_back(Column::repeat(value, batch.rows()));
    context.emit(batch.extended(output_, columns));
  }

 private:
  SchemaPtr output_;
  std::function<std::vector<Value>(StepContext&)> values_;
};

}  // namespace

Bound add_values(const SchemaPtr& output, const BindContext& context,
                 std::function<std::vector<Value>(StepContext&)> values) {
  if (context.has_input()) return {output, std::make_unique<AddValues>(output, std::move(values))};
  return produce(output, [output, values = std::move(values)](StepContext& running) {
    running.emit(Batch::of_row(output, values(running)));
  });
}

}  // namespace decant
