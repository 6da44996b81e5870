#pragma once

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

  bool own_log = false;
  Text log_file;
  Text log_extension;
  bool log_date = false;
  bool log_time = false;
  bool log_append = false;
  bool log_create_folder = false;
  LogLevel log_level = LogLevel::Basic;
};

/// How Kettle spells the things that differ between the two.
struct Callee {
  std::string_view noun;
  std::string_view extension;
  std::string_view name_tag;
  std::string_view id_tag;
};
inline constexpr Callee kTransformationCallee{"transformation", ".ktr", "transname",
                                              "trans_object_id"};
inline constexpr Callee kJobCallee{"job", ".kjb", "jobname", "job_object_id"};

void declare_call(CallOptions& call, const Callee& callee, Options& options);

}  // namespace decant
