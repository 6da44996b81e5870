#include "sdk/step.h"
#include "steps/rows/aggregates/plan.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"
#include "values/conversion.h"

namespace decant {
namespace {

constexpr Choice kSummaries[] = {
    {Function::Sum, "sum", "SUM"},
    {Function::Average, "average", "AVERAGE"},
    {Function::Count, "count", "COUNT"},
    {Function::Min, "min", "MIN"},
    {Function::Max, "max", "MAX"},
    // Despite its name, Kettle's "including NULL" takes the first value that is not NULL.
    {Function::First, "first", "FIRST|FIRST INCLUDING NULL|NONE(=first value)"},
    {Function::Last, "last", "LAST"},
    {Function::LastRow, "last_row", "LAST INCLUDING NULL"},
};

struct Summary {
  std::string source;
  Function function = Function::Sum;
  std::string name;
};

struct SummarizeOptions {
  std::vector<Summary> fields;
};

void declare_summary(Summary& summary, Options& options) {
  options.input_field(summary.source, "field")
      .xml("name")
      .required()
      .help("The field to compute it from.");
  options.choice(summary.function, "function", kSummaries)
      .xml("type")
      .absent("FIRST")
      .forgiving()
      .help("All but `last_row` skip NULLs. Sums, averages and counts are Numbers.");
  options.text(summary.name, "name")
      .xml("rename")
      .help("The new field; by default it keeps the name.");
}

void declare(SummarizeOptions& summarize, Options& options) {
  options.list(summarize.fields, "fields", declare_summary)
      .xml("fields/field")
      .required()
      .help("What to compute.");
}

struct Computation {
  size_t source;
  Function function;
  std::optional<Converter> to_number;
  AccumulatorPtr accumulator;
};

Pick::Which pick_of(Function function, const Conventions& conventions) {
  // Kettle's step has these two the wrong way round.
  if (function == Function::Min)
    return conventions.kettle ? Pick::Which::Greatest : Pick::Which::Least;
  if (function == Function::Max)
    return conventions.kettle ? Pick::Which::Least : Pick::Which::Greatest;
  return function == Function::First ? Pick::Which::First : Pick::Which::Last;
}

class Summarize : public Step {
 public:
  Summarize(const SummarizeOptions& options, const BindContext& context) {
    const Conventions& conventions = context.conventions();
    Schema output;
    for (const Summary& summary : options.fields) {
      Computation& each =
          computations_.emplace_back(context.input()->index(summary.source), summary.function);
      Field field = (*context.input())[each.source];
      field.lazy = nullptr;
      if (!conventions.kettle) field.ordering.descending = false;
      if (each.function == Function::Count) {
        each.accumulator = count_accumulator(true, conventions);
      } else if (each.function == Function::Sum || each.function == Function::Average) {
        each.to_number.emplace(field, Type::Number, conventions);
        each.accumulator = total_accumulator(
            Type::Number, each.function == Function::Sum ? Total::Sum : Total::Average);
      } else {
        each.accumulator = pick_accumulator(
            field, {pick_of(each.function, conventions), Pick::Skip::Nothing}, conventions);
      }
      if (each.to_number || each.function == Function::Count) {
        if (!is_numeric(field.type) || !conventions.kettle) field.format = {};
        field = {.name = field.name, .type = Type::Number, .format = field.format};
        field.format.length = field.format.precision = -1;
      }
      output.add(copy_of(field, summary.name.empty() ? field.name : summary.name, context));
    }
    output_ = share(std::move(output));
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    for (const Computation& each : computations_) {
      Column values = batch.column(each.source);
      Rows rows;
      for (size_t row = 0; row < batch.rows(); ++row) {
        if (each.function == Function::LastRow ||
            !counts_as_null(values, row, context.conventions()))
          rows.push_back(row);
      }
      if (rows.empty()) continue;
      if (rows.size() < batch.rows()) values = values.take(rows);
      each.accumulator->add(each.to_number ? each.to_number->convert(values) : values,
                            Rows(rows.size(), 0), 1);
    }
  }

  void finish(StepContext& context) override {
    std::vector<Column> columns;
    for (const Computation& each : computations_) {
      const Column result = each.accumulator->finish(1);
      columns.push_back(
          each.function == Function::Count
              ? Column::repeat(Value::of_number(static_cast<double>(result.integer(0))), 1)
              : result);
    }
    context.emit({output_, std::move(columns), 1});
  }

 private:
  std::vector<Computation> computations_;
  SchemaPtr output_;
};

Bound bind(const SummarizeOptions& options, BindContext& context) {
  auto step = std::make_unique<Summarize>(options, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<SummarizeOptions>& step) {
  step.name = "summarize";
  step.kettle = "AggregateRows";
  step.family = "Rows";
  step.summary = "Gives one row of aggregates over all its input. The step `group` can do more.";
  step.example = "- summarize: {fields: {field: amount, function: sum, name: total}}";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
