#include <algorithm>

#include "entries/calls/call.h"

namespace decant {
namespace {

struct JobOptions : CallOptions {
  bool copy_parameters = false;
};

void declare(JobOptions& call, Options& options) {
  declare_call(call, kJobCallee, options);
  options.flag(call.copy_parameters, "copy_parameters")
      .xml("params_from_previous")
      .help("Passes this job's parameters on even without `pass_parameters`.");
}

void set_parameters(const JobOptions& options, const graph::Job& job, const Batch* row,
                    const EntryContext& context, Child& child) {
  for (const graph::Parameter& declared : job.parameters) {
    const auto given = context.parameters().find(declared.name);
    if (given != context.parameters().end() &&
        (options.pass_parameters || options.copy_parameters)) {
      child.parameters.insert(*given);
    }
    if (!options.pass_parameters) child.variables.unset(declared.name);
  }
  const bool kettle = context.conventions().kettle;
  for (const CallOptions::Parameter& parameter : options.parameters) {
    if (parameter.name.empty()) continue;
    const std::string value = parameter_value(parameter, row, context);
    if (kettle && value.empty() && options.pass_parameters) continue;
    child.parameters[parameter.name] = value;
    // Kettle passes a job only the parameters that it declares.
    if (!kettle) child.variables.set(parameter.name, value);
  }
  if (kettle) {
    std::erase_if(child.parameters, [&](const auto& given) {
      return std::ranges::find(job.parameters, given.first, &graph::Parameter::name) ==
             job.parameters.end();
    });
  }
}

void run(const JobOptions& options, EntryContext& context, Result& result) {
  const auto job = std::get<graph::Job>(open_callee(options.file, kJobCallee, context));
  // What one turn of a loop sets, the next one sees.
  Variables variables = context.variables();
  run_children(options, context, result, [&](Child& child, const Batch* row) {
    child.variables = variables;
    set_parameters(options, job, row, context, child);
    Result outcome = context.run(job, child);
    variables = child.variables;
    return outcome;
  });
}

std::vector<Call> check(const JobOptions& options, const Scope& scope) {
  return {locate(options.file, kJobCallee, scope)};
}

void describe(EntrySpec<JobOptions>& entry) {
  entry.name = "job";
  entry.kettle = "JOB";
  entry.family = "Jobs";
  entry.summary = "Runs another job.";
  entry.example = "- job: {file: one_table.yaml, for_each_row: true}";
  entry.implement(declare, run);
  entry.checked_by(check);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
