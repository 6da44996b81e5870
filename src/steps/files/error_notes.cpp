#include "steps/files/error_notes.h"

#include "values/conversion.h"

namespace decant {
namespace {

std::unique_ptr<files::ByteSink> open_note(const Text& folder, const std::string& extension,
                                           const std::string& name, StepContext& context) {
  const TextPrinter printer({.type = Type::Date, .format = {.mask = "ddMMyyyy-HHmmss"}},
                            context.conventions());
  const std::string time = printer.print(Value::of_integer(context.started().millis(), Type::Date));
  const std::string path = message("{}/{}.{}{}{}", context.path(folder), name, time,
                                   extension.empty() ? "" : ".", extension);
  context.add_result_file(path);
  return context.staging().open(path, files::Staging::Mode::Append, true);
}

}  // namespace

std::unique_ptr<files::ByteSink> ErrorNoteOptions::open_line_numbers(const std::string& name,
                                                                     StepContext& context) const {
  return open_note(line_numbers_folder, line_numbers_extension, name, context);
}

void ErrorNoteOptions::note_missing(const InputFiles::Missing& missing,
                                    StepContext& context) const {
  context.log().warn(missing.error.what());
  if (missing_files_folder.empty()) return;
  const auto note = open_note(missing_files_folder, missing_files_extension,
                              files::FileInfo{missing.path}.name(), context);
  note->write(missing.exists ? "This file was not accessible" : "This file does not exist");
  note->write(context.conventions().line_end);
  note->close();
}

void declare_error_notes(ErrorNoteOptions& notes, Options& options) {
  options.text(notes.line_numbers_folder, "line_numbers_folder")
      .xml("line_number_files_destination_directory")
      .role(Role::Folder)
      .help("With `ignore_errors`, gets a list of the bad lines of each file.");
  options.text(notes.line_numbers_extension, "line_numbers_extension")
      .xml("line_number_files_extension")
      .help("Ends the names of those lists.");
  options.text(notes.missing_files_folder, "missing_files_folder")
      .xml("error_line_files_destination_directory")
      .role(Role::Folder)
      .help("With `ignore_errors`, gets a note for each required file that is missing.");
  options.text(notes.missing_files_extension, "missing_files_extension")
      .xml("error_line_files_extension")
      .help("Ends the names of those notes.");
}

}  // namespace decant
