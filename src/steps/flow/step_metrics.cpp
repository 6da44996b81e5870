#include <array>

#include "sdk/siblings.h"
#include "sdk/step.h"
#include "steps/flow/awaited_steps.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

struct Metric {
  std::string_view key;
  std::string_view tag;
  std::string_view help;
};

constexpr Metric kMetrics[] = {
    {"step_field", "stepnamefield",
     "The field for the step's name. An empty one is left out, as are the following."},
    {"type_field", "stepidfield", "The field for its type."},
    {"input_field", "steplinesinputfield", "The field for the rows read from files or databases."},
    {"output_field", "steplinesoutputfield", "The field for the rows written to them."},
    {"read_field", "steplinesreadfield", "The field for the rows from earlier steps."},
    {"updated_field", "steplinesupdatedfield", "The field for the rows updated."},
    {"written_field", "steplineswrittentfield", "The field for the rows passed on."},
    {"rejected_field", "steplineserrorsfield", "The field for the rows rejected."},
    {"milliseconds_field", "stepsecondsfield", "The field for the time that it ran."},
};
constexpr size_t kTextMetrics = 2;

struct MetricsOptions {
  std::vector<AwaitedStep> steps;
  std::array<Text, std::size(kMetrics)> names = {
      "step", "type", "input", "output", "read", "updated", "written", "rejected", "milliseconds"};
};

void declare_step(AwaitedStep& step, Options& options) {
  options.text(step.name, "name").role(Role::Step).required().help("The step.");
  options.text(step.copy, "copy")
      .xml("copyNr")
      .help(
          "One of its copies, from 0. By default each gives a row, but with Kettle's behaviour "
          "only the first.");
  options.flag(step.required, "required")
      .xml("stepRequired")
      .help("It is an error if there is no such step.");
}

void declare(MetricsOptions& metrics, Options& options) {
  options.list(metrics.steps, "steps", declare_step)
      .xml("steps/step")
      .required()
      .help("The steps to report on.");
  for (size_t i = 0; i < metrics.names.size(); ++i) {
    options.text(metrics.names[i], kMetrics[i].key).xml(kMetrics[i].tag).help(kMetrics[i].help);
  }
}

/// In the order of kMetrics.
std::vector<Value> metrics_of(const EndedStep& step) {
  std::vector<Value> values = {Value::of_text(step.name), Value::of_text(step.type)};
  const Counts& rows = step.counts;
  for (const uint64_t count :
       {rows.input, rows.output, rows.read, rows.updated, rows.written, rows.rejected}) {
    values.push_back(Value::of_integer(static_cast<int64_t>(count)));
  }
  values.push_back(Value::of_integer(step.milliseconds));
  return values;
}

Bound bind(const MetricsOptions& options, BindContext& context) {
  check_awaited(options.steps, context);
  std::vector<AwaitedStep> steps = options.steps;
  for (AwaitedStep& step : steps) {
    if (context.conventions().kettle && !parse_integer(step.copy)) step.copy = "0";
  }
  Schema fields;
  Rows chosen;
  for (size_t i = 0; i < options.names.size(); ++i) {
    const std::string name = context.resolve(options.names[i]);
    if (name.empty()) continue;
    const bool counts = i >= kTextMetrics && i + 1 < options.names.size();
    fields.add(counts ? new_counter(name, context)
                      : new_field(name, i < kTextMetrics ? Type::String : Type::Integer, context));
    chosen.push_back(i);
  }
  const SchemaPtr output = share(std::move(fields));
  return produce(output, [steps, chosen, output](StepContext& running) {
    BatchBuilder rows(output);
    for (const auto& [step, copy] : awaited_copies(steps, running)) {
      const auto values = metrics_of(running.siblings().wait_for(step, copy, running.stop()));
      for (size_t i = 0; i < chosen.size(); ++i) rows[i].append(values[chosen[i]]);
      rows.end_row();
    }
    running.siblings().reveal_files();
    running.emit(rows.finish());
  });
}

void describe(StepSpec<MetricsOptions>& step) {
  step.name = "step_metrics";
  step.kettle = "StepsMetrics";
  step.family = "Flow";
  step.summary = "Waits for other steps to end, and gives a row with the counts of each.";
  step.example = "- step_metrics: [read_orders, load_orders]";
  step.source = true;
  step.any_fields = true;
  step.waits = true;
  step.filters = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
