#pragma once

#include <array>

#include "sdk/step.h"
#include "steps/calls/declared_fields.h"
#include "steps/calls/parameters.h"

namespace decant {

/// The options of the steps that run a transformation or a job for each group of rows.
struct ExecutorOptions {
  static constexpr size_t kFigures = 14;

  Text file;
  PassedParameters parameters;
  Text group_size;
  Text group_field;
  Text group_millis;

  std::string results_to;
  /// The names of the fields that tell of a run. An empty one is left out.
  std::array<std::string, kFigures> figures;
  std::string rows_to;
  std::vector<DeclaredField> row_fields;
  std::string files_to;
  std::string file_field = "filename";
  std::string input_to;
};

void declare_executor(ExecutorOptions& executor, const Callee& callee, Options& options);
Bound bind_executor(const ExecutorOptions& options, const Callee& callee, BindContext& context);

}  // namespace decant
