#include "entries/calls/call_options.h"

#include "entries/numbered_arguments.h"

namespace decant {
namespace {

void declare_parameter(CallOptions::Parameter& parameter, Options& options) {
  options.text(parameter.name, "name").required().help("The parameter.");
  options.text(parameter.value, "value").help("Its value.");
  options.text(parameter.field, "field")
      .xml("stream_name")
      .help("With `for_each_row`, the field that holds its value.");
}

}  // namespace

void declare_call(CallOptions& call, const Callee& callee, Options& options) {
  declare_callee(call.file, callee, options);
  options.list(call.parameters, "parameters", declare_parameter)
      .xml("parameters/parameter")
      .help("Values for its parameters.");
  options.flag(call.pass_parameters, "pass_parameters")
      .xml("parameters/pass_all_parameters")
      .absent("Y")
      .help("Its other parameters take this job's values.");
  options.flag(call.for_each_row, "for_each_row")
      .xml("exec_per_row")
      .help("Runs it once for each result row, until one fails.");
  options
      .custom("arguments",
              numbered_arguments(call.arguments, R"({"type":["array","string","number"]})"))
      .xml("")
      .help("Its arguments, in place of this job's.");
  options.flag(call.row_as_arguments, "row_as_arguments")
      .xml("arg_from_previous")
      .help("With `for_each_row`, the row's values are the arguments.");
  declare_own_log(call.log, options);
  options.unsupported("slave_server_name", "running on a remote server");
  options.unsupported("cluster", "Kettle's clustered runs");
  options.passes_over(
      "argument|run_configuration|wait_until_finished|follow_abort_remote|logging_remote_work|"
      "expand_remote_job|pass_export|force_separate_logging");
}

}  // namespace decant
