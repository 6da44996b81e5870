#include "steps/files/file_names.h"

#include "options/switched_text.h"
#include "steps/files/text_options.h"

namespace decant {

void declare_file_names(std::string& field, std::string& step, Options& options) {
  options.custom("file_field", switched_text(field, "accept_filenames", "accept_field"))
      .xml("")
      .role(Role::InputField)
      .help("A field of another step that names the files, in place of those given here.");
  options.passes_over("accept_filenames|accept_field");
  options.text(step, "file_step")
      .xml("accept_stepname")
      .role(Role::InfoStep)
      .help("That step. By default, those in `from`.");
}

void adjust_file_names(const std::string& field, std::string& step, const Node& element) {
  if (element.flag_at("accept_filenames") && field.empty()) {
    throw Error("missing_option", "the step accepts file names, but names no field for them");
  }
  if (field.empty()) step.clear();
}

void check_file_names(const std::vector<FileChoice>& files, const std::string& field,
                      const std::string& step, const BindContext& context) {
  if (!context.conventions().kettle && files.empty() == field.empty()) {
    throw Error("bad_option", "give either \"files\" or \"file_field\"");
  }
  if (field.empty()) return check_file_choices(files, context);
  if (step.empty() && !context.has_input()) {
    throw Error("bad_option", "no step leads here with the names of the files")
        .help("name it in \"file_step\"");
  }
}

void add_named_files(const Batch& batch, const std::string& field, const Scope& scope,
                     std::vector<files::FileInfo>& files) {
  if (batch.empty()) return;
  for (const std::string& name :
       file_names_in(batch, batch.schema()->index(field), scope.conventions())) {
    files.push_back(file_named(name, scope));
  }
}

void add_files_of_step(const std::string& step, const std::string& field, StepContext& context,
                       std::vector<files::FileInfo>& files) {
  if (step.empty()) return;
  while (const auto batch = context.read_info(step)) add_named_files(*batch, field, context, files);
}

}  // namespace decant
