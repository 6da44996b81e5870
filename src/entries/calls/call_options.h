#pragma once

#include "documents/callee.h"
#include "entries/own_log.h"
#include "sdk/entry.h"

// What the entries that run a transformation or a job have in common.

namespace decant {

struct CallOptions {
  struct Parameter {
    std::string name;
    Text value;
    std::string field;
  };

  /// Its path, or its place in a repository.
  Text file;
  std::vector<Parameter> parameters;
  bool pass_parameters = true;
  std::vector<std::string> arguments;
  bool for_each_row = false;
  bool row_as_arguments = false;

  OwnLogOptions log;
};

inline constexpr Callee kTransformationCallee{false, "transname", "directory"};
inline constexpr Callee kJobCallee{true, "jobname", "directory"};

void declare_call(CallOptions& call, const Callee& callee, Options& options);

}  // namespace decant
