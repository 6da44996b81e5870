#include "entries/calls/call.h"

#include "base/cancellation.h"
#include "values/conversion.h"

namespace decant {
namespace {

std::string text_of(const Batch& row, size_t index, const Scope& scope) {
  return TextPrinter(row.field(index), scope.conventions()).print(row.value(0, index));
}

std::vector<std::string> arguments_of(const CallOptions& call, const Batch* row,
                                      const EntryContext& context) {
  std::vector<std::string> arguments;
  if (!call.row_as_arguments) {
    for (const std::string& text : call.arguments.empty() ? context.arguments() : call.arguments) {
      arguments.push_back(context.resolve(text));
    }
  } else if (row != nullptr) {
    for (size_t i = 0; i < row->schema()->size(); ++i)
      arguments.push_back(text_of(*row, i, context));
  }
  return arguments;
}

}  // namespace

std::string parameter_value(const CallOptions::Parameter& parameter, const Batch* row,
                            const Scope& scope) {
  if (trim(parameter.field).empty()) return scope.resolve(parameter.value);
  if (row != nullptr) return text_of(*row, row->schema()->index(parameter.field), scope);
  if (scope.conventions().kettle) return {};
  throw Error("bad_option", "parameter {} comes from a field, which needs `for_each_row: true`",
              parameter.name);
}

void run_children(const CallOptions& call, EntryContext& context, Result& result,
                  const std::function<Result(Child&, const Batch* row)>& run) {
  const Log log = open_own_log(call.log, context, result);
  const auto run_once = [&](const Batch* row) {
    throw_if_stopped(context.stop());
    Child child{.arguments = arguments_of(call, row, context), .previous = result, .log = log};
    const Result outcome = run(child, row);
    result.errors = outcome.success ? 0 : std::max<int64_t>(outcome.errors, 1);
    result.counts = outcome.counts;
    result.add_files(outcome.files);
    if (outcome.rows_were_set || !outcome.rows.empty()) result.rows = outcome.rows;
  };
  if (!call.for_each_row) run_once(nullptr);
  for (const Batch& batch : call.for_each_row ? result.rows : std::vector<Batch>()) {
    for (size_t index = 0; index < batch.rows() && result.errors == 0; ++index) {
      const Batch row = batch.slice(index, 1);
      result.rows = call.row_as_arguments ? std::vector<Batch>() : std::vector{row};
      run_once(&row);
    }
  }
  result.success = result.errors == 0;
}

}  // namespace decant
