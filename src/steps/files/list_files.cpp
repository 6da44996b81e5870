#include <algorithm>

#include "files/paths.h"
#include "files/walk.h"
#include "sdk/doubtful_files.h"
#include "steps/added_field.h"
#include "steps/files/input_files.h"
#include "steps/row_action.h"

namespace decant {
namespace {

enum class Kinds { Both, Files, Folders };
constexpr Choice kKinds[] = {{Kinds::Files, "files", "only_files"},
                             {Kinds::Folders, "folders", "only_folders"},
                             {Kinds::Both, "both", "all_files"}};

struct ListOptions {
  std::vector<FileChoice> places;
  Kinds kinds = Kinds::Files;
  bool may_be_empty = false;
  bool uses_fields = true;
  std::string path_field;
  std::string pattern_field;
  std::string except_field;
  bool subfolders = false;
  bool numbers_rows = true;
  Text row_number_field;
  int limit = 0;
  bool add_to_result = false;
};

void declare(ListOptions& list, Options& options) {
  options.list(list.places, "files", declare_file_choice)
      .xml("file")
      .side_by_side()
      .help("The files, and the folders to look in.");
  options.choice(list.kinds, "only", kKinds)
      .xml("filter/filterfiletype")
      .absent("all_files")
      .forgiving()
      .help("What to list of a folder.");
  options.flag(list.may_be_empty, "may_be_empty")
      .xml("doNotFailIfNoFile")
      .help("Finding nothing at all is no error, even where a file is required.");
  options.input_field(list.path_field, "path_field")
      .xml("filename_Field")
      .help("Lists the file or folder that each incoming row names instead.");
  options.input_field(list.pattern_field, "pattern_field")
      .xml("wildcard_Field")
      .help("Holds the regular expression for that folder.");
  options.input_field(list.except_field, "except_field")
      .xml("exclude_wildcard_Field")
      .help("Holds the one for names to leave out.");
  options.flag(list.subfolders, "subfolders")
      .xml("dynamic_include_subfolders")
      .help("With `path_field`, searches the folders inside too.");
  options.flag(list.uses_fields, "use_fields")
      .xml("filefield")
      .help("False leaves `path_field` unused.");
  options.text(list.row_number_field, "row_number_field")
      .xml("rownum_field")
      .help("A field that counts the rows from 1.");
  options.flag(list.numbers_rows, "use_row_number")
      .xml("rownum")
      .help("False leaves `row_number_field` unused.");
  options.number(list.limit, "limit").help("The most rows; 0 for all.");
  options.flag(list.add_to_result, "add_to_result")
      .xml("isaddresult")
      .help("Names the files in the result.");
}

struct Listing {
  std::vector<files::FileInfo> found;
  std::optional<Error> missing;

  void add(const FileChoice& choice, Kinds kinds, const Scope& scope) {
    if (scope.resolve(choice.path).empty()) return;
    FileChoice insisting = choice;
    insisting.required = true;
    InputFiles files = find_input_files({insisting}, scope);
    const auto place = files::find_info(scope.path(choice.path));
    const bool is_folder = place && place->is_folder && place->is_readable;
    if (is_folder && kinds == Kinds::Folders) files.found.clear();
    if (is_folder && kinds != Kinds::Files) {
      const files::NameFilter filter(scope.resolve(choice.matching), scope.resolve(choice.except));
      for (files::Found& item : files::walk(place->path, {choice.subfolders})) {
        if (item.is_folder && filter.wants(item.name())) files.found.push_back(std::move(item));
      }
      doubt_if_found_by_blank({choice.path, choice.matching, choice.except}, files.found, scope);
    }
    if (files.found.empty() && choice.required && !missing) {
      missing = files.missing.empty() ? Error("missing_file", "{} holds no folder", choice.path.raw)
                                      : files.missing.front().error;
    }
    found.insert(found.end(), files.found.begin(), files.found.end());
    if (is_folder) std::ranges::stable_sort(found, {}, &files::FileInfo::path);
  }
};

std::vector<Value> facts_of(const files::FileInfo& file, int64_t number) {
  const std::string name = files::name_of(file.path);
  return {Value::of_text(file.path),
          Value::of_text(name),
          Value::of_text(files::parent_of(file.path)),
          Value::of_text(file.is_folder ? "folder" : "file"),
          Value::of_boolean(true),
          Value::of_boolean(name.starts_with('.')),
          Value::of_boolean(file.is_readable),
          Value::of_boolean(files::file_system_of(file.path).is_writable(file.path)),
          Value::of_integer(file.modified_millis, Type::Date),
          file.is_folder ? Value(Type::Integer) : Value::of_integer(file.size),
          Value::of_text(files::extension_of(name)),
          Value::of_text(files::uri_of(file.path)),
          Value::of_text(files::root_uri_of(file.path)),
          Value::of_integer(number)};
}

Schema fact_fields(const ListOptions& options, const BindContext& context) {
  constexpr int kNameLength = 500;
  Schema fields;
  for (const char* name : {"filename", "short_filename", "path", "type"}) {
    fields.add(added_field(name, Type::String, context, kNameLength));
  }
  for (const char* name : {"exists", "ishidden", "isreadable", "iswriteable"}) {
    fields.add(added_field(name, Type::Boolean, context));
  }
  fields.add(added_field("lastmodifiedtime", Type::Date, context));
  fields.add(added_field("size", Type::Integer, context));
  for (const char* name : {"extension", "uri", "rooturi"}) {
    fields.add(added_field(name, Type::String, context));
  }
  if (options.numbers_rows && !options.row_number_field.empty()) {
    fields.add(added_field(context.resolve(options.row_number_field), Type::Integer, context, 10));
  }
  return fields;
}

class ListFiles : public Step {
 public:
  ListFiles(const ListOptions& options, const BindContext& context)
      : options_(options),
        by_row_(options.uses_fields && !options.path_field.empty()),
        path_(by_row_ ? options.path_field : "", context),
        pattern_(by_row_ ? options.pattern_field : "", context),
        except_(by_row_ ? options.except_field : "", context),
        facts_(share(fact_fields(options, context))),
        // Kettle stops one row short of its limit.
        limit_(options.limit - (context.conventions().kettle && options.limit > 1 ? 1 : 0)) {
    if (!by_row_) check_file_choices(options.places, context);
    Schema fields = by_row_ ? *context.input() : Schema();
    for (const Field& field : *facts_.schema()) fields.add(field);
    output_ = share(std::move(fields));
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    const Batch plain = batch.converted();
    for (size_t row = 0; by_row_ && row < batch.rows() && !is_full(); ++row) {
      Listing listing;
      listing.add({path_.of(plain, row), pattern_.of(plain, row), except_.of(plain, row), false,
                   options_.subfolders},
                  options_.kinds, context);
      append(listing, batch, row, context);
    }
    flush(batch, context);
  }

  void finish(StepContext& context) override {
    if (by_row_) return;
    Listing listing;
    for (const FileChoice& choice : options_.places) listing.add(choice, options_.kinds, context);
    if (listing.missing && !(options_.may_be_empty && listing.found.empty())) {
      throw Error(*listing.missing);
    }
    const Batch no_fields(share(Schema()), {}, 1);
    append(listing, no_fields, 0, context);
    flush(no_fields, context);
  }

 private:
  bool is_full() const { return limit_ > 0 && written_ >= limit_; }

  void append(const Listing& listing, const Batch& batch, size_t row, StepContext& context) {
    for (const files::FileInfo& file : listing.found) {
      if (is_full()) return;
      if (options_.add_to_result) context.add_result_file(file.path);
      const std::vector<Value> facts = facts_of(file, ++written_);
      facts_.append_row(std::span(facts).first(facts_.schema()->size()));
      sources_.push_back(row);
      if (sources_.size() >= context.batch_rows()) flush(batch, context);
    }
  }

  void flush(const Batch& batch, Output& output) {
    if (sources_.empty()) return;
    output.emit(batch.take(sources_).extended(output_, facts_.finish().stored()));
    sources_.clear();
  }

  ListOptions options_;
  bool by_row_;
  FieldText path_;
  FieldText pattern_;
  FieldText except_;
  BatchBuilder facts_;
  int64_t limit_;
  SchemaPtr output_;
  Rows sources_;
  int64_t written_ = 0;
};

Bound bind(const ListOptions& options, BindContext& context) {
  auto step = std::make_unique<ListFiles>(options, context);
  const SchemaPtr output = step->output();
  return {output, std::move(step)};
}

void describe(StepSpec<ListOptions>& step) {
  step.name = "list_files";
  step.kettle = "GetFileNames";
  step.family = "Files";
  step.summary =
      "Gives a row for each file: its `filename`, `short_filename`, `path`, `size`, "
      "`lastmodifiedtime` and more.";
  step.example = "- list_files: [in/*.csv]";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
