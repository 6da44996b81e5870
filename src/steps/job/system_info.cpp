#include "steps/job/added_values.h"
#include "steps/job/system_facts.h"
#include "values/conversion.h"

namespace decant {
namespace {

/// An index into `system_facts`.
enum class Fact { First };

std::span<const Choice> fact_choices() {
  static const std::vector<Choice> choices = [] {
    std::vector<Choice> all;
    for (const SystemFact& fact : system_facts())
      all.emplace_back(all.size(), fact.name, fact.kettle);
    return all;
  }();
  return choices;
}

struct SystemInfoOptions {
  struct Item {
    std::string name;
    Fact fact = Fact::First;
  };
  std::vector<Item> fields;
};

void declare_item(SystemInfoOptions::Item& item, Options& options) {
  options.text(item.name, "name").required().help("The new field.");
  options.choice(item.fact, "type", fact_choices()).absent("nothing").help("What it holds.");
}

void declare(SystemInfoOptions& info, Options& options) {
  options.list(info.fields, "fields", declare_item)
      .xml("fields/field")
      .required()
      .help("The fields to add.");
}

Bound bind(const SystemInfoOptions& options, BindContext& context) {
  Schema fields = *context.input();
  std::vector<const SystemFact*> facts;
  for (const auto& item : options.fields) {
    facts.push_back(&system_facts()[static_cast<size_t>(item.fact)]);
    Field field = make_field(item.name, facts.back()->type, context.conventions());
    if (field.type == Type::Integer && context.conventions().kettle) field.format.length = 10;
    field.origin = context.name();
    fields.add(std::move(field));
  }
  return add_values(share(std::move(fields)), context, [facts](StepContext& running) {
    std::vector<Value> values;
    values.reserve(facts.size());
    for (const SystemFact* fact : facts) values.push_back(fact->value(running));
    return values;
  });
}

void describe(StepSpec<SystemInfoOptions>& step) {
  step.name = "system_info";
  step.kettle = "SystemInfo";
  step.family = "Variables and results";
  step.summary =
      "Adds fields with dates, arguments and facts about the run. Without input it makes one row.";
  step.example = "- system_info:\n    - {name: loaded_at, type: start_time}";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
