#pragma once

#include "sdk/step_context.h"
#include "steps/files/input_files.h"

// Kettle's "accept file names from previous step".

namespace decant {

/// Declares `file_field` and `file_step`.
void declare_file_names(std::string& field, std::string& step, Options& options);
/// For `after_kettle`.
void adjust_file_names(const std::string& field, std::string& step, const Node& element);
/// Throws unless the files come from either the list or a step.
void check_file_names(const std::vector<FileChoice>& files, const std::string& field,
                      const std::string& step, const BindContext& context);

/// Appends the files that a field names.
void add_named_files(const Batch& batch, const std::string& field, const Scope& scope,
                     std::vector<files::FileInfo>& files);

/// The same for all rows of an info stream, if a step is named.
void add_files_of_step(const std::string& step, const std::string& field, StepContext& context,
                       std::vector<files::FileInfo>& files);

}  // namespace decant
