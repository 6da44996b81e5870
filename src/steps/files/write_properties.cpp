#include <map>
#include <unordered_set>

#include "files/file_system.h"
#include "files/property_files.h"
#include "options/switched_text.h"
#include "sdk/step.h"
#include "steps/files/output_name.h"
#include "steps/files/text_options.h"
#include "values/calendar.h"

namespace decant {
namespace {

struct WritePropertiesOptions {
  OutputName name;
  std::string key = "key";
  std::string value = "value";
  Text comment;
  std::string file_field;
  bool append = false;
  bool create_folder = true;
  bool add_to_result = false;
};

void declare(WritePropertiesOptions& write, Options& options) {
  options.text(write.name.file, "file")
      .xml("file/name")
      .role(Role::Path)
      .help("The file to write.");
  options.input_field(write.key, "key").xml("keyfield").help("The field that holds the keys.");
  options.input_field(write.value, "value")
      .xml("valuefield")
      .help("The field that holds their values.");
  options.text(write.comment, "comment")
      .role(Role::LongText)
      .help("A text for the top of the file.");
  options.custom("file_field", switched_text(write.file_field, "fileNameInField", "fileNameField"))
      .xml("")
      .role(Role::InputField)
      .help("A field that names each row's file, in place of `file`.");
  options.flag(write.append, "append")
      .xml("file/append")
      .help("Keeps the other keys of a file that is there.");
  options.flag(write.create_folder, "create_folder")
      .xml("file/create_parent_folder")
      .help("Makes the file's folder if it is missing.");
  options.flag(write.add_to_result, "add_to_result")
      .xml("file/addtoresult")
      .help("Adds the files to the result's files.");
  declare_output_name(write.name, options, false);
  options.passes_over("file/haspartno|fileNameInField|fileNameField");
}

class WriteProperties : public Step {
 public:
  WriteProperties(const WritePropertiesOptions& write, const BindContext& context)
      : write_(write), kettle_(context.conventions().kettle) {
    if (write.file_field.empty()) {
      write.name.check(context);
      path_ = write.name.path(context, write.name.stamp(context));
    }
    if (context.input_was_empty()) return;
    key_ = context.input()->index(write.key);
    value_ = context.input()->index(write.value);
    if (path_.empty()) name_ = context.input()->index(context.resolve(write.file_field));
  }

  void consume(const Batch& batch, StepContext& context) override {
    const auto texts_of = [&](size_t index) {
      return TextPrinter(batch.field(index), context.conventions()).print(batch.column(index));
    };
    const Column keys = texts_of(key_);
    const Column values = texts_of(value_);
    const auto names = path_.empty() ? file_names_in(batch, name_, context.conventions())
                                     : std::vector<std::string>();
    Rows passed;
    Rejections rejections;
    for (size_t row = 0; row < batch.rows(); ++row) {
      File& file = files_[path_.empty() ? context.local_path(names[row]) : path_];
      const std::string key(keys.text(row));
      const auto reject = [&](const std::string& problem, const std::string& field) {
        rejections.push_back({row, problem, field, "PROPSOUTPUTO001"});
      };
      if (keys.is_null(row)) {
        reject("a row has no key", write_.key);
      } else if (file.keys.contains(key)) {
        // Kettle keeps the first value, and drops the row.
        if (!kettle_) reject(message("the key {} comes twice", quoted_value(key)), write_.key);
      } else if (values.is_null(row)) {
        reject(message("the key {} has NULL for a value, which the file cannot hold",
                       quoted_value(key)),
               write_.value);
      } else {
        file.keys.insert(key);
        file.properties.emplace_back(key, values.text(row));
        passed.push_back(row);
      }
    }
    if (!rejections.empty()) context.reject(batch, rejections);
    context.count({.output = passed.size()});
    context.emit(batch.take(passed));
  }

  void finish(StepContext& context) override {
    if (!kettle_ && !path_.empty()) files_[path_];
    for (const auto& [path, file] : files_) {
      files::check_writable_scheme(path);
      const auto sink =
          context.staging().open(path, files::Staging::Mode::Replace, write_.create_folder);
      sink->write(text_of(with_old_keys(path, file.properties, context), context));
      sink->close();
      if (write_.add_to_result) context.add_result_file(path);
    }
  }

 private:
  struct File {
    Properties properties;
    std::unordered_set<std::string> keys;
  };

  Properties with_old_keys(const std::string& path, const Properties& added,
                           const Scope& scope) const try {
    if (!write_.append || !files::file_system_of(path).info(path)) return added;
    Properties all =
        parse_properties(whole_text(path, charset_of(kettle_ ? "ISO-8859-1" : "", scope)));
    all.insert(all.end(), added.begin(), added.end());
    return files::without_repeats(all);
  } catch (Error& error) {
    error.at({path});
    throw;
  }

  std::string text_of(const Properties& properties, const Scope& scope) const {
    const std::string& line_end = scope.conventions().line_end;
    std::string text = write_.comment.empty()
                           ? ""
                           : files::property_comment(scope.resolve(write_.comment), line_end);
    if (kettle_) {
      const Field date{.type = Type::Date,
                       .format = {.mask = "EEE MMM dd HH:mm:ss zzz yyyy", .locale = "en_US"}};
      text += "#" +
              TextPrinter(date, scope.conventions())
                  .print(Value::of_integer(now().millis(), Type::Date)) +
              line_end;
    }
    for (const auto& [key, value] : kettle_ ? files::in_java_order(properties) : properties) {
      text += files::property_line(key, value) + line_end;
    }
    return text;
  }

  WritePropertiesOptions write_;
  bool kettle_;
  std::string path_;
  size_t key_ = 0;
  size_t value_ = 0;
  size_t name_ = 0;
  std::map<std::string, File> files_;
};

Bound bind(const WritePropertiesOptions& write, BindContext& context) {
  return {context.input(), std::make_unique<WriteProperties>(write, context)};
}

void describe(StepSpec<WritePropertiesOptions>& step) {
  step.name = "write_properties";
  step.kettle = "PropertyOutput";
  step.family = "Files";
  step.summary = "Writes keys and values as a Java properties file.";
  step.example =
      "- write_properties:\n    file: totals.properties\n    key: name\n    value: total";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
