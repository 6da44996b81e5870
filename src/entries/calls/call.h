#pragma once

#include <functional>

#include "entries/calls/call_options.h"

namespace decant {

/// The value that the entry gives a parameter. `row` has one row, or is null.
std::string parameter_value(const CallOptions::Parameter& parameter, const Batch* row,
                            const Scope& scope);

/// Runs a child once, or for each result row until one fails. `run` gets a child whose log,
/// arguments and previous result are set, and the row if there is one.
void run_children(const CallOptions& call, EntryContext& context, Result& result,
                  const std::function<Result(Child&, const Batch* row)>& run);

}  // namespace decant
