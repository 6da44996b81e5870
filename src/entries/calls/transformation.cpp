#include "entries/calls/call.h"

namespace decant {
namespace {

struct TransformationOptions : CallOptions {
  bool clear_rows = false;
  bool clear_files = false;
};

void declare(TransformationOptions& call, Options& options) {
  declare_call(call, kTransformationCallee, options);
  options.flag(call.clear_rows, "clear_rows").help("Forgets the result rows before it runs.");
  options.flag(call.clear_files, "clear_files").help("Forgets the result files before it runs.");
  options.passes_over("params_from_previous|suppress_result_data");
}

void set_parameters(const TransformationOptions& options, const graph::Document& callee,
                    const Batch* row, const Scope& scope, Child& child) {
  child.variables = scope.variables();
  for (const graph::Parameter& declared : callee.parameters) {
    const auto inherited = scope.variables().get(declared.name);
    if (inherited && options.pass_parameters) child.parameters[declared.name] = *inherited;
    child.variables.unset(declared.name);
  }
  for (const CallOptions::Parameter& parameter : options.parameters) {
    if (parameter.name.empty()) continue;
    // Here, unlike for a job, a value outranks a field, and with neither the job's variable counts.
    std::string value = scope.resolve(parameter.value);
    if (!trim(parameter.field).empty() && trim(value).empty()) {
      value = parameter_value(parameter, row, scope);
    } else if (trim(value).empty()) {
      value = scope.variables().get(parameter.name).value_or(value);
    }
    child.variables.set(parameter.name, value);
    child.parameters[parameter.name] = value;
  }
}

void run(const TransformationOptions& options, EntryContext& context, Result& result) {
  const auto transformation =
      std::get<graph::Transformation>(open_callee(options.file, kTransformationCallee, context));
  if (options.clear_rows && !options.for_each_row) result.rows.clear();
  run_children(options, context, result, [&](Child& child, const Batch* row) {
    if (options.clear_files) result.files = child.previous.files = {};
    set_parameters(options, transformation, row, context, child);
    return context.run(transformation, child);
  });
}

std::vector<Call> check(const TransformationOptions& options, const Scope& scope) {
  return {locate(options.file, kTransformationCallee, scope)};
}

void describe(EntrySpec<TransformationOptions>& entry) {
  entry.name = "transformation";
  entry.kettle = "TRANS";
  entry.family = "Jobs";
  entry.summary = "Runs a transformation.";
  entry.example =
      "- transformation:\n"
      "    file: copy_table.yaml\n"
      "    for_each_row: true\n"
      "    parameters: {name: TABLE, field: table_name}";
  entry.implement(declare, run);
  entry.checked_by(check);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
