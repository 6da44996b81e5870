#include <algorithm>

#include "base/cancellation.h"
#include "sdk/partitioning.h"
#include "steps/fields/literal.h"
#include "values/calendar.h"
#include "values/conversion.h"

namespace decant {
namespace {

struct GenerateOptions {
  Text count = "1";
  std::vector<LiteralField> fields;
  bool forever = false;
  Text interval = "5000";
  std::string time_field;
  std::string previous_time_field;
};

void declare(GenerateOptions& generate, Options& options) {
  options.text(generate.count, "count").xml("limit").help("How many rows.");
  options.list(generate.fields, "fields", declare_literal_with_value)
      .xml("fields/field")
      .help("The fields, each with its value.");
  options.flag(generate.forever, "forever")
      .xml("never_ending")
      .help("Gives a row at each interval until the run stops, whatever `count` says.");
  options.text(generate.interval, "interval_ms")
      .xml("interval_in_ms")
      .help("With `forever`, the milliseconds between rows.");
  options.text(generate.time_field, "time_field")
      .xml("row_time_field")
      .help("With `forever`, a field for the time of the row.");
  options.text(generate.previous_time_field, "previous_time_field")
      .xml("last_time_field")
      .help("With `forever`, a field for the time of the row before.");
}

void emit_repeated(const SchemaPtr& fields, const std::vector<Value>& values, size_t count,
                   StepContext& context) {
  size_t row_bytes = 1;
  for (const Value& value : values) row_bytes += sizeof(int64_t) + value.text().size();
  const size_t rows = std::min({count, context.batch_rows(), kBatchBytes / row_bytes + 1});
  std::vector<Column> columns;
  columns.reserve(values.size());
  for (const Value& value : values) columns.push_back(Column::repeat(value, rows));
  const Batch full(fields, std::move(columns), rows);
  for (size_t done = 0; done < count; done += rows) {
    context.emit(full.slice(0, std::min(rows, count - done)));
  }
}

/// The time fields come first in `values`.
[[noreturn]] void emit_forever(const GenerateOptions& options, const SchemaPtr& fields,
                               std::vector<Value> values, std::chrono::milliseconds interval,
                               StepContext& context) {
  Value previous(Type::Date);
  while (true) {
    const Value present = Value::of_integer(now().millis(), Type::Date);
    size_t next = 0;
    if (!options.time_field.empty()) values[next++] = present;
    if (!options.previous_time_field.empty()) values[next] = previous;
    previous = present;
    context.emit(Batch::of_row(fields, values));
    sleep_unless_stopped(interval, context.stop());
  }
}

Bound bind(const GenerateOptions& options, BindContext& context) {
  Schema fields;
  std::vector<Value> values;
  for (const std::string& name : {options.time_field, options.previous_time_field}) {
    if (!options.forever || name.empty()) continue;
    fields.add(make_field(name, Type::Date, context.conventions()));
    values.emplace_back(Type::Date);
  }
  for (const LiteralField& literal : options.fields) {
    if (literal.name.empty()) continue;
    require_type(literal);
    Field field = field_of(literal, context);
    values.push_back(value_of(literal, field, context));
    fields.add(std::move(field));
  }
  const SchemaPtr output = share(std::move(fields));
  return produce(output, [options, output, values](StepContext& running) {
    if (options.forever) {
      const int64_t interval = running.resolve_integer(options.interval, 0, "the interval");
      emit_forever(options, output, values, std::chrono::milliseconds(interval), running);
    }
    const int64_t count = running.resolve_integer(options.count, -1, "the number of rows");
    if (count < 0) throw Error("bad_option", "the number of rows must be 0 or more");
    emit_repeated(output, values, count, running);
  });
}

Partitioning partitioning(const GenerateOptions& generate, const Scope& /*scope*/) {
  return {generate.forever ? Partitioning::Kind::Endless : Partitioning::Kind::Single};
}

void describe(StepSpec<GenerateOptions>& step) {
  step.name = "generate";
  step.kettle = "RowGenerator";
  step.family = "Sources";
  step.summary = "Gives the same row a number of times, or at intervals without end.";
  step.example = "- generate:\n    count: 100\n    fields: [{name: status, value: new}]";
  step.source = true;
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
