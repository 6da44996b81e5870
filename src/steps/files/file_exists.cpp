#include "files/walk.h"
#include "steps/added_field.h"
#include "steps/row_action.h"

namespace decant {
namespace {

struct ExistsOptions {
  std::string field;
  Text result_field = "exists";
  Text type_field;
  bool adds_type = true;
  bool add_to_result = false;
};

void declare(ExistsOptions& exists, Options& options) {
  options.input_field(exists.field, "field").xml("filenamefield").required().help("Holds a path.");
  options.text(exists.result_field, "as").xml("resultfieldname").help("The new Boolean field.");
  options.text(exists.type_field, "type_field")
      .xml("filetypefieldname")
      .help("A new field that holds `file` or `folder`.");
  options.flag(exists.adds_type, "use_type_field")
      .xml("includefiletype")
      .help("False leaves `type_field` unused.");
  options.flag(exists.add_to_result, "add_to_result")
      .xml("addresultfilenames")
      .help("Names the files that are there in the result.");
}

Bound bind(const ExistsOptions& options, BindContext& context) {
  const FieldText path = FieldText::required(options.field, "the path", context);
  if (options.result_field.empty()) throw Error("missing_option", "the new field has no name");
  const std::string type_field = options.adds_type ? context.resolve(options.type_field) : "";
  const auto look = [path, adds = options.add_to_result](const Batch& batch, size_t row,
                                                         StepContext& running) {
    const std::string place = running.local_path(path.of(batch, row));
    auto found = files::find_info(place);
    if (!found && !place.empty() && running.staging().has_opened(place))
      found = files::FileInfo{place};
    if (!found) return std::vector{Value::of_boolean(false), Value()};
    if (adds && !found->is_folder) running.add_result_file(found->path);
    return std::vector{Value::of_boolean(true),
                       Value::of_text(found->is_folder ? "folder" : "file")};
  };
  return act_on_each_row(
      context,
      {added_field(context.resolve(options.result_field), Type::Boolean, context),
       added_field(type_field, Type::String, context)},
      "FileExistsO01", look);
}

void describe(StepSpec<ExistsOptions>& step) {
  step.name = "file_exists";
  step.kettle = "FileExists";
  step.family = "Files";
  step.summary = "Says whether the file or folder that a field names is there.";
  step.example = "- file_exists: {field: scan, as: has_scan}";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
