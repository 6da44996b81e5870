#pragma once

#include "files/staging.h"
#include "sdk/step_context.h"
#include "steps/files/input_files.h"

namespace decant {

/// The files in which Kettle's inputs note the errors that they ignore. Each is named after what
/// was read and after the run.
struct ErrorNoteOptions {
  Text line_numbers_folder;
  std::string line_numbers_extension = "line";
  Text missing_files_folder;
  std::string missing_files_extension = "error";

  /// Needs a `line_numbers_folder`.
  std::unique_ptr<files::ByteSink> open_line_numbers(const std::string& name,
                                                     StepContext& context) const;
  /// Warns, and writes a note if there is a folder for it.
  void note_missing(const InputFiles::Missing& missing, StepContext& context) const;
};

void declare_error_notes(ErrorNoteOptions& notes, Options& options);

}  // namespace decant
