#include "options/field_options.h"
#include "sdk/step.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct RowsFromResultOptions {
  struct Item {
    std::string name;
    TypeOrNone type = TypeOrNone::String;
  };
  std::vector<Item> fields;
};

void declare_item(RowsFromResultOptions::Item& item, Options& options) {
  options.text(item.name, "name").required().help("The field.");
  options.choice(item.type, "type", kTypeOrNoneChoices).forgiving().help("Its type.");
}

void declare(RowsFromResultOptions& from, Options& options) {
  options.list(from.fields, "fields", declare_item)
      .xml("fields/field")
      .help("The fields to assume when there are no rows. Rows bring their own.");
  options.passes_over("fields/field/length|fields/field/precision");
}

Bound bind(const RowsFromResultOptions& options, BindContext& context) {
  Schema declared;
  for (const auto& item : options.fields) {
    declared.add(make_field(item.name, type_or(item.type, Type::String), context.conventions()));
  }
  return produce(nullptr, [declared = share(std::move(declared))](StepContext& running) {
    const std::vector<Batch>& rows = running.previous_result().rows;
    if (rows.empty()) running.emit(Batch(declared));
    for (const Batch& batch : rows) {
      running.count({.read = batch.rows()});
      running.emit(batch);
    }
  });
}

void describe(StepSpec<RowsFromResultOptions>& step) {
  step.name = "rows_from_result";
  step.kettle = "RowsFromResult";
  step.family = "Variables and results";
  step.summary = "Reads the rows that the job entry before this transformation left.";
  step.example = "- rows_from_result";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
