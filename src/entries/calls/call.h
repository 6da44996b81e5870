#pragma once

#include <functional>

#include "documents/document.h"
#include "entries/calls/call_options.h"

namespace decant {

/// Looks for the file at its path. Kettle's behaviour also looks beside the caller for a relative
/// one; for others in the repository, then under each folder above the caller; and lastly for the
/// name in another letter case.
Call locate(const CallOptions& call, const Callee& callee, const Scope& scope);

/// Throws unless the file is there and of the callee's kind.
AnyDocument open_callee(const CallOptions& call, const Callee& callee, const Scope& scope);

/// The value that the entry gives a parameter. `row` has one row, or is null.
std::string parameter_value(const CallOptions::Parameter& parameter, const Batch* row,
                            const Scope& scope);

/// Runs a child once, or for each result row until one fails. `run` gets a child whose log,
/// arguments and previous result are set, and the row if there is one.
void run_children(const CallOptions& call, EntryContext& context, Result& result,
                  const std::function<Result(Child&, const Batch* row)>& run);

}  // namespace decant
