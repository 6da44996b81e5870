#include "base/cancellation.h"
#include "files/property_files.h"
#include "options/switched_text.h"
#include "sdk/step.h"
#include "steps/added_field.h"
#include "steps/files/file_facts.h"
#include "steps/files/file_names.h"
#include "steps/files/text_options.h"

namespace decant {
namespace {

enum class Language { Properties, Ini };
enum class Part { Key, Value };

constexpr Choice kLanguageChoices[] = {{Language::Properties, "properties", "property"},
                                       {Language::Ini, "ini", "ini"}};
constexpr Choice kPartChoices[] = {{Part::Key, "key", "key"}, {Part::Value, "value", "value"}};

struct ReadPropertiesOptions {
  struct Field : InputFieldOptions {
    Part part = Part::Value;
    bool repeat = false;
  };

  std::vector<FileChoice> files;
  std::vector<Field> fields;
  Language syntax = Language::Properties;
  Text section;
  Text encoding;
  bool resolve_variables = false;
  int limit = 0;
  bool add_to_result = false;
  std::string file_field;
  std::string file_name_field;
  std::string row_number_field;
  bool row_numbers_by_file = false;
  std::string section_field;
  FileFactOptions facts;
};

void declare_field(ReadPropertiesOptions::Field& field, Options& options) {
  declare_input_field(field, options);
  options.choice(field.part, "part", kPartChoices)
      .xml("column")
      .absent("key")
      .forgiving()
      .help("What it holds.");
  options.flag(field.repeat, "repeat").help("Fills an empty value with the last one above it.");
}

void declare(ReadPropertiesOptions& read, Options& options) {
  options.list(read.files, "files", declare_file_choice)
      .xml("file")
      .side_by_side()
      .help("The files to read, in this order.");
  options.list(read.fields, "fields", declare_field)
      .xml("fields/field")
      .help("By default, the strings `key` and `value`.");
  options.choice(read.syntax, "syntax", kLanguageChoices)
      .xml("file_type")
      .absent("property")
      .forgiving()
      .help("Java's properties, or Windows' INI with its sections.");
  options.text(read.section, "section").help("The only section of an INI file to read.");
  options.text(read.encoding, "encoding")
      .role(Role::Charset)
      .help("The character set. With Kettle's behaviour, properties are always in ISO-8859-1.");
  options.flag(read.resolve_variables, "resolve_variables")
      .xml("resolvevaluevariable")
      .help("Replaces the variables in values.");
  options.number(read.limit, "limit").help("The most rows.");
  options.flag(read.add_to_result, "add_to_result")
      .xml("isaddresult")
      .absent("Y")
      .help("Adds the files to the result's files.");
  const auto field = [&](std::string& member, std::string_view key, std::string_view flag,
                         std::string_view tag, std::string_view help) {
    options.custom(key, switched_text(member, flag, tag)).xml("").help(help);
    options.passes_over(flag);
    options.passes_over(tag);
  };
  field(read.file_field, "file_field", "filefield", "filename_Field",
        "A field of the input that names the files. Its row comes before the file's fields.");
  field(read.file_name_field, "file_name_field", "include", "include_field",
        "Adds the file's whole path.");
  field(read.row_number_field, "row_number_field", "rownum", "rownum_field",
        "Adds the row's number, from 1.");
  options.flag(read.row_numbers_by_file, "row_numbers_by_file")
      .xml("resetrownumber")
      .help("Starts that number again for each file; with Kettle's behaviour, from 0.");
  field(read.section_field, "section_field", "ini_section", "ini_section_field",
        "Adds the section's name.");
  declare_file_facts(read.facts, options);
}

class ReadProperties : public Step {
 public:
  ReadProperties(ReadPropertiesOptions read, BindContext& context)
      : read_(std::move(read)),
        kettle_(context.conventions().kettle),
        charset_(charset_of(kettle_ && !is_ini() ? Text("ISO-8859-1") : read_.encoding, context)),
        facts_(read_.facts, context) {
    check_file_names(read_.files, read_.file_field, "", context);
    if (read_.fields.empty() && !kettle_)
      read_.fields = {{{"key"}, Part::Key}, {{"value"}, Part::Value}};
    Schema schema = read_.file_field.empty() ? Schema() : *context.input();
    passed_ = schema.size();
    for (const auto& listed : read_.fields) {
      Field field = listed.resolved(context).field;
      field.name = context.resolve(field.name);
      field.format.trim = Trim::None;
      converters_.emplace_back(Field{field.name, Type::String, field.format}, field.type,
                               context.conventions());
      schema.add(std::move(field));
    }
    const auto add = [&](const std::string& name, Type type, int length) {
      if (!name.empty()) schema.add(added_field(context.resolve(name), type, context, length));
    };
    add(read_.file_name_field, Type::String, 500);
    add(read_.row_number_field, Type::Integer, 10);
    add(read_.section_field, Type::String, 500);
    facts_.append_fields(schema);
    output_ = share(std::move(schema));
    last_values_.resize(converters_.size());
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    if (read_.file_field.empty()) return;
    std::vector<files::FileInfo> files;
    add_named_files(batch, read_.file_field, context, files);
    for (size_t row = 0; row < files.size(); ++row) read(files[row], batch.slice(row, 1), context);
  }

  void finish(StepContext& context) override {
    if (!read_.file_field.empty()) return;
    const InputFiles input = find_input_files(read_.files, context);
    if (!input.missing.empty()) throw Error(input.missing[0].error);
    if (input.found.empty() && kettle_)
      throw Error("missing_file", "none of the step's files is there");
    for (const files::FileInfo& file : input.found) read(file, {}, context);
  }

 private:
  bool is_ini() const { return read_.syntax == Language::Ini; }

  std::vector<files::IniSection> sections_of(const std::string& path, const Scope& scope) const {
    const std::string text = whole_text(path, charset_);
    if (!is_ini()) {
      const Properties properties = files::without_repeats(parse_properties(text));
      return {{"", kettle_ ? files::in_java_order(properties) : properties}};
    }
    std::vector<files::IniSection> sections = files::parse_ini(text);
    const std::string wanted = scope.resolve(read_.section);
    if (wanted.empty()) return sections;
    std::erase_if(sections,
                  [&](const files::IniSection& section) { return section.name != wanted; });
    if (sections.empty()) throw Error("unknown_section", "the file has no section [{}]", wanted);
    return sections;
  }

  void read(const files::FileInfo& file, const Batch& named_by, StepContext& context) try {
    throw_if_stopped(context.stop());
    if (room() == 0) return;
    if (read_.row_numbers_by_file) number_ = kettle_ ? 0 : 1;
    if (read_.add_to_result) context.add_result_file(file.path);
    for (files::IniSection& section : sections_of(file.path, context)) {
      section.properties.resize(std::min(section.properties.size(), room()));
      deliver(section, file, named_by, context);
    }
  } catch (Error& error) {
    error.at({file.path});
    throw;
  }

  /// Kettle compares its limit with the row's number.
  size_t room() const {
    return read_.limit > 0 ? std::max<int64_t>(read_.limit - (kettle_ ? number_ - 1 : taken_), 0)
                           : SIZE_MAX;
  }

  Column column_of(size_t index, const Properties& properties, Rejections& rejections,
                   const Scope& scope) {
    const auto& field = read_.fields[index];
    ColumnBuilder texts(Type::String, properties.size());
    for (const auto& [key, value] : properties) {
      const std::string text = field.part == Part::Key   ? key
                               : read_.resolve_variables ? scope.resolve(value)
                                                         : value;
      texts.append_text(trimmed(text, field.format.trim));
    }
    const Column values = converters_[index].convert(texts.finish(), rejections);
    return field.repeat ? with_nulls_repeated(values, last_values_[index], true) : values;
  }

  void deliver(const files::IniSection& section, const files::FileInfo& file, const Batch& named_by,
               StepContext& context) {
    const size_t rows = section.properties.size();
    std::vector<Column> columns;
    columns.reserve(output_->size());
    for (size_t index = 0; index < passed_; ++index)
      columns.push_back(Column::repeat(named_by.value(0, index), rows));
    Rejections rejections;
    for (size_t index = 0; index < converters_.size(); ++index)
      columns.push_back(column_of(index, section.properties, rejections, context));
    keep_first_of_each_row(rejections);
    for (Rejection& rejection : rejections) {
      rejection.message +=
          message(", for the key {}", quoted_value(section.properties[rejection.row].first));
      rejection.code = "PropertyInput001";
      rejection.location = {file.path};
    }
    if (!read_.file_name_field.empty())
      columns.push_back(Column::repeat(Value::of_text(file.path), rows));
    if (!read_.row_number_field.empty()) columns.push_back(counting_from(number_, rows));
    if (!read_.section_field.empty())
      columns.push_back(Column::repeat(Value::of_text(section.name), rows));
    facts_.append_columns(file, rows, columns);
    number_ += std::ssize(section.properties);
    taken_ += std::ssize(section.properties);
    context.count({.input = rows});
    emit_rows({output_, std::move(columns), rows}, rejections, context);
  }

  ReadPropertiesOptions read_;
  bool kettle_;
  files::Charset charset_;
  FileFacts facts_;
  size_t passed_ = 0;
  std::vector<Converter> converters_;
  std::vector<Value> last_values_;
  SchemaPtr output_;
  int64_t number_ = 1;
  int64_t taken_ = 0;
};

Bound bind(const ReadPropertiesOptions& read, BindContext& context) {
  auto step = std::make_unique<ReadProperties>(read, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<ReadPropertiesOptions>& step) {
  step.name = "read_properties";
  step.kettle = "PropertyInput";
  step.family = "Files";
  step.summary = "Reads the keys and values of properties or INI files.";
  step.example = "- read_properties: settings.properties";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
