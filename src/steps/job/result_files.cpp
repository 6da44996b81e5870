#include "files/paths.h"
#include "files/walk.h"
#include "sdk/result_kinds.h"
#include "steps/added_field.h"
#include "steps/row_action.h"

namespace decant {
namespace {

std::string whole_path(const std::string& path) {
  const auto found = files::find_info(path);
  return found ? found->path : files::file_system_of(path).real_path(path);
}

struct ToResultOptions {
  std::string field;
  ResultFile::Kind kind = ResultFile::Kind::General;
};

void declare_to(ToResultOptions& to, Options& options) {
  options.input_field(to.field, "field").xml("filename_field").required().help("Holds a path.");
  options.choice(to.kind, "kind", kResultFileKinds)
      .xml("file_type")
      .forgiving()
      .help("A mail chooses its attachments by this.");
}

Bound bind_to(const ToResultOptions& options, BindContext& context) {
  const FieldText field = FieldText::required(options.field, "the path", context);
  return act_on_each_row(
      context, {}, "",
      [field, kind = options.kind](const Batch& batch, size_t row, StepContext& running) {
        const std::string path = field.of(batch, row);
        if (path.empty()) throw Error("missing_file", "a row names no file");
        running.add_result_file(whole_path(running.local_path(path)), kind);
        return std::vector<Value>();
      });
}

void describe_to(StepSpec<ToResultOptions>& step) {
  step.name = "files_to_result";
  step.kettle = "FilesToResult";
  step.family = "Variables and results";
  step.summary = "Names the file of each row in the result, for later job entries.";
  step.example = "- files_to_result: filename";
  step.implement(declare_to, bind_to);
}

std::vector<Value> row_of(const ResultFile& file) {
  constexpr const char* kKindNames[] = {"General", "Log", "Error line", "Error", "Warning"};
  return {Value::of_text(kKindNames[static_cast<int>(file.kind)]),
          Value::of_text(files::name_of(file.path)),
          Value::of_text(files::uri_of(whole_path(file.path))),
          Value::of_text(file.parent),
          Value::of_text(file.origin),
          file.comment.empty() ? Value() : Value::of_text(file.comment),
          Value::of_integer(file.added.millis(), Type::Date)};
}

Bound bind_from(const NoOptions& /*options*/, BindContext& context) {
  Schema fields;
  for (const char* name : {"type", "filename", "path", "parentorigin", "origin", "comment"}) {
    fields.add(added_field(name, Type::String, context));
  }
  fields.add(added_field("timestamp", Type::Date, context));
  const SchemaPtr output = share(std::move(fields));
  return produce(output, [output](StepContext& running) {
    BatchBuilder rows(output);
    for (const ResultFile& file : running.previous_result().files) {
      rows.append_row(row_of(file));
      running.count({.read = 1});
      if (rows.rows() >= running.batch_rows()) running.emit(rows.finish());
    }
    running.emit(rows.finish());
  });
}

void describe_from(StepSpec<NoOptions>& step) {
  step.name = "files_from_result";
  step.kettle = "FilesFromResult";
  step.family = "Variables and results";
  step.summary = "Gives a row for each file that earlier job entries named. Its `path` is a URL.";
  step.example = "- files_from_result";
  step.source = true;
  step.implement(declare_no_options, bind_from);
}

const bool registered = register_step(describe_to) && register_step(describe_from);

}  // namespace
}  // namespace decant
