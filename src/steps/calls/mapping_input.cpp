#include <algorithm>

#include "sdk/step.h"
#include "steps/calls/declared_fields.h"

namespace decant {
namespace {

struct MappingInputOptions {
  std::vector<DeclaredField> fields;
  bool reorder = false;
};

void declare(MappingInputOptions& input, Options& options) {
  options.list(input.fields, "fields", declare_field)
      .xml("fields/field")
      .help("The fields that the rows must have. Their other fields pass too.");
  options.flag(input.reorder, "reorder")
      .xml("fields/select_unspecified")
      .help("Puts these fields first, and the others after them by name.");
}

Bound bind(const MappingInputOptions& options, BindContext& context) {
  const SchemaPtr declared = schema_of(options.fields, context.conventions());
  const Schema& input = *context.input();
  if (!context.has_input() || (context.input_was_empty() && input.size() == 0)) {
    return produce(nullptr, [declared](StepContext& running) { running.emit(Batch(declared)); });
  }
  std::vector<size_t> order;
  for (const Field& field : *declared) order.push_back(input.index(field.name));
  if (!options.reorder) order.clear();
  const auto listed = static_cast<std::ptrdiff_t>(order.size());
  for (size_t index = 0; index < input.size(); ++index) {
    if (std::ranges::find(order, index) == order.end()) order.push_back(index);
  }
  if (options.reorder) {
    std::sort(order.begin() + listed, order.end(),
              [&](size_t left, size_t right) { return input[left].name < input[right].name; });
  }
  std::vector<Field> fields;
  fields.reserve(order.size());
  for (const size_t index : order) fields.push_back(input[index]);
  const SchemaPtr output = share(Schema(std::move(fields)));
  return map_batches(output, [output, order](const Batch& batch, Output& out) {
    out.emit(batch.selected(output, order));
  });
}

void describe(StepSpec<MappingInputOptions>& step) {
  step.name = "mapping_input";
  step.kettle = "MappingInput";
  step.family = "Other files";
  step.summary = "Gives the rows that the calling `mapping` step sends.";
  step.example = "- mapping_input: {fields: [{name: price, type: number}]}";
  step.source = true;
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
