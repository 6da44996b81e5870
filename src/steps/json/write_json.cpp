#include <algorithm>
#include <set>

#include "files/json/json_tree.h"
#include "sdk/step.h"
#include "sdk/whole_number.h"
#include "steps/documents/document_output.h"
#include "values/digits.h"
#include "values/unicode.h"

namespace decant {
namespace {

using files::JsonStyle;

constexpr size_t kLargestValue = size_t{1} << 30;

enum class Target { Named, Field, File, Both };
enum class Layout { ByName, Array, Lines };

constexpr Choice kTargets[] = {{Target::Named, "named", ""},
                               {Target::Field, "field", "outputvalue"},
                               {Target::File, "file", "writetofile"},
                               {Target::Both, "both", "both"}};
constexpr Choice kLayouts[] = {{Layout::ByName, "by_name", "by_name"},
                               {Layout::Array, "array", "array"},
                               {Layout::Lines, "lines", "lines"}};

struct JsonField {
  std::string name;
  Text key;
};

struct WriteJsonOptions {
  WriteTextOptions file;
  Text field;
  Target target = Target::Named;
  std::vector<JsonField> fields;
  Layout layout = Layout::ByName;
  Text under;
  Text rows_each;
  bool object_per_field = false;
  bool to_standard_output = false;
};

void declare_field(JsonField& field, Options& options) {
  options.input_field(field.name, "name").required().injected("JSON_FIELDNAME").help("The field.");
  options.text(field.key, "key")
      .xml("element")
      .injected("JSON_ELEMENTNAME")
      .help("Its key. By default, its name.");
}

void declare(WriteJsonOptions& json, Options& options) {
  declare_document_file(json.file, options);
  options.text(json.field, "field")
      .xml("outputValue")
      .injected("OUTPUT_VALUE")
      .help("Gives a row for each document, with its text in this field.");
  options.choice(json.target, "to", kTargets)
      .xml("operation_type")
      .absent("outputvalue")
      .forgiving()
      .injected("OPERATION")
      .help("Which of `file` and `field` to use. By default, those that are named.");
  options.list(json.fields, "fields", declare_field).xml("fields/field").help("By default, all.");
  options.choice(json.layout, "layout", kLayouts)
      .yaml_only()
      .absent("by_name")
      .help("An array, or an object on each line. By name, .jsonl and .ndjson have lines.");
  options.text(json.under, "under")
      .xml("jsonBloc")
      .injected("JSON_BLOC_NAME")
      .help("Puts the array into an object, under this key. Kettle always does.");
  options.text(json.rows_each, "rows_each")
      .xml("nrRowsInBloc")
      .injected("NR_ROWS_IN_BLOC")
      .help("Starts a new document, in a numbered file, after so many rows.");
  options.flag(json.object_per_field, "object_per_field")
      .xml("compatibility_mode")
      .injected("COMPATIBILITY_MODE")
      .help("Gives each value an object of its own, as Kettle 4 did.");
  options.flag(json.file.append, "append")
      .xml("file/append")
      .injected("APPEND")
      .help("Adds lines to the end of a file that is there.");
  options.flag(json.file.create_folder, "create_folder")
      .xml("file/create_parent_folder")
      .injected("CREATE_PARENT_FOLDER")
      .help("Makes the file's folder if it is missing.");
  options.flag(json.file.only_with_rows, "only_with_rows")
      .xml("file/DoNotOpenNewFileInit")
      .injected("DONT_CREATE_AT_START")
      .help("Writes no file when there is no row.");
  options.flag(json.file.partition_in_name, "partition_in_name")
      .xml("file/haspartno")
      .help("Adds _null to the name, as Kettle does.");
  options.flag(json.file.add_to_result, "add_to_result")
      .xml("addtoresult")
      .injected("ADD_TO_RESULT")
      .help("Adds the files to the result's files.");
  options.flag(json.to_standard_output, "to_standard_output")
      .xml("file/servlet_output")
      .injected("PASS_TO_SERVLET")
      .help("Prints it, in place of `file`.");
}

struct Member {
  std::string key;
  size_t field;
  TextPrinter printer;
};

/// Kettle's objects are Java's HashMaps: a key comes once, and they print by bucket.
std::vector<Member> as_hash_map(const std::vector<Member>& members) {
  std::vector<Member> map;
  for (const Member& member : members) {
    const auto same = std::ranges::find(map, member.key, &Member::key);
    (same != map.end() ? *same : map.emplace_back(member)) = member;
  }
  uint32_t buckets = 16;
  while (map.size() > size_t{buckets} / 4 * 3) buckets *= 2;
  std::ranges::stable_sort(map, {}, [buckets](const Member& member) {
    uint32_t hash = 0;
    for (const char16_t unit : to_utf16(member.key)) hash = 31 * hash + unit;
    return (hash ^ (hash >> 16)) % buckets;
  });
  return map;
}

std::vector<Member> members_of(const WriteJsonOptions& json, const BindContext& context) {
  const bool kettle = context.conventions().kettle;
  const Schema& input = *context.input();
  std::vector<Member> members;
  std::set<std::string> keys;
  const auto add = [&](std::string key, size_t index) {
    if (!kettle && !keys.insert(key).second) {
      throw Error("bad_option", "two fields have the key {}", quoted_value(key));
    }
    Field field = input[index];
    if (!kettle && (is_numeric(field.type) || field.type == Type::Boolean)) field.format = {};
    members.push_back({std::move(key), index, TextPrinter(field, context.conventions())});
  };
  if (context.input_was_empty()) return members;
  for (size_t i = 0; !kettle && json.fields.empty() && i < input.size(); ++i) add(input[i].name, i);
  for (const JsonField& field : json.fields) {
    const std::string unnamed = kettle ? "null" : field.name;
    add(field.key.empty() ? unnamed : context.resolve(field.key), input.index(field.name));
  }
  return kettle && !json.object_per_field ? as_hash_map(members) : members;
}

bool has_lines(const WriteJsonOptions& json, const Scope& scope) {
  if (json.layout != Layout::ByName || scope.conventions().kettle)
    return json.layout == Layout::Lines;
  const std::string name = to_lower(
      message("{}.{}.", scope.resolve(json.file.file), scope.resolve(json.file.extension)));
  return name.find(".jsonl.") != std::string::npos || name.find(".ndjson.") != std::string::npos;
}

class WriteJson : public Step {
 public:
  WriteJson(const WriteJsonOptions& json, BindContext& context)
      : kettle_(context.conventions().kettle),
        style_(kettle_ ? JsonStyle::Java : JsonStyle::Plain),
        has_lines_(has_lines(json, context)),
        object_per_field_(json.object_per_field),
        only_with_rows_(json.file.only_with_rows),
        members_(members_of(json, context)),
        output_(context.input()) {
    const bool is_named = json.target == Target::Named;
    to_field_ = is_named ? !json.field.empty() : json.target != Target::File;
    if (is_named ? !json.file.file.empty() || json.to_standard_output || !to_field_
                 : json.target != Target::Field) {
      file_.emplace(json.file, json.to_standard_output, context);
      // The step takes part in a preview, for the sake of its field.
      if (context.purpose() == Purpose::Preview) file_.reset();
    }
    if (to_field_) {
      if (json.field.empty()) throw Error("missing_option", "no \"field\" is named");
      Schema schema = *output_;
      schema.add({.name = context.resolve(json.field), .origin = context.name()});
      output_ = share(std::move(schema));
    }
    if (!kettle_ && !has_lines_ && json.file.append) {
      throw Error("bad_option", "an array cannot be appended to").help("use \"layout: lines\"");
    }
    if (has_lines_ && !json.under.empty()) {
      throw Error("bad_option", "lines have no array to put \"under\" a key");
    }
    rows_each_ = whole_number(json.rows_each, 0, "\"rows_each\"", context);
    // Kettle numbers the file unless the option, before its variables, is a number below 1.
    numbers_files_ = kettle_ ? parse_integer(json.rows_each.raw).value_or(1) > 0 : rows_each_ > 0;
    if (kettle_ || !json.under.empty()) opening_ = "{" + key_text(context.resolve(json.under));
    for (Member& member : members_) member.key = key_text(member.key);
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    std::vector<Column> columns;
    columns.reserve(members_.size());
    for (const Member& member : members_) {
      const Column values = batch.column(member.field);
      const bool is_bare = is_numeric(values.type()) || values.type() == Type::Boolean;
      columns.push_back(is_bare ? values : member.printer.print(values));
    }
    Rows ends;
    for (size_t row = 0; row < batch.rows(); ++row) {
      if (in_document_ == 0) begin(context);
      print_row(columns, row);
      if (++in_document_ != rows_each_) continue;
      end(context);
      ends.push_back(row);
    }
    pass_on(context);
    context.count({.output = to_field_ ? ends.size() : batch.rows()});
    if (!to_field_) return context.emit(batch);
    last_row_ = batch.slice(batch.rows() - 1, 1);
    if (!ends.empty()) emit_documents(batch.take(ends), context);
  }

  void finish(StepContext& context) override {
    if (in_document_ > 0) {
      end(context);
      if (!to_field_) return;
      // Kettle has no row at hand for a document that the end of the input closes.
      emit_documents(kettle_ ? last_row_.take(Rows{kNoRow}) : last_row_, context);
      context.count({.output = 1});
    } else if (parts_ == 0 && file_ && !only_with_rows_) {
      // Kettle leaves a file of no bytes.
      begin(context);
      if (kettle_) text_.clear();
      kettle_ ? file_->close() : end(context);
    }
  }

 private:
  std::string key_text(std::string_view key) const {
    Bytes text;
    print_json_string(key, style_, text);
    return std::string(text.view()) + ":";
  }

  void print_number(const Member& member, const Column& column, size_t row) {
    if (kettle_ && column.type() == Type::Number) {
      const std::string text = java_text(column.number(row));
      return text_.append(is_digit(text.back()) ? text : "null");
    }
    const size_t start = text_.size();
    if (column.type() == Type::BigNumber) {
      text_.append(column.text(row));
    } else {
      member.printer.print(column, row, text_);
    }
    if (is_digit(text_.view().back())) return;
    // JSON has no word for NaN and the infinities.
    const std::string word(text_.view().substr(start));
    text_.truncate(start);
    print_json_string(word, style_, text_);
  }

  void print_value(const Member& member, const Column& column, size_t row) {
    if (column.is_null(row)) {
      text_.append("null");
    } else if (column.type() == Type::String) {
      print_json_string(column.text(row), style_, text_);
    } else if (column.type() == Type::Boolean) {
      text_.append(column.boolean(row) ? "true" : "false");
    } else if (column.type() == Type::Integer) {
      append_padded(column.integer(row), 1, text_);
    } else {
      print_number(member, column, row);
    }
  }

  /// Outside Kettle, a file has a line for each row.
  bool breaks_lines() const { return !kettle_ && !to_field_; }

  void print_row(const std::vector<Column>& columns, size_t row) {
    if (in_document_ > 0) text_.append(has_lines_ ? '\n' : ',');
    if (!has_lines_ && breaks_lines()) text_.append('\n');
    text_.append('{');
    for (size_t i = 0; i < members_.size(); ++i) {
      if (i > 0) text_.append(object_per_field_ ? "},{" : ",");
      text_.append(members_[i].key);
      print_value(members_[i], columns[i], row);
    }
    text_.append('}');
  }

  void begin(StepContext& context) {
    if (file_) file_->open(numbers_files_ ? std::optional(parts_) : std::nullopt, 1, context);
    ++parts_;
    if (!has_lines_) text_.append(opening_ + "[");
  }

  void pass_on(StepContext& context) {
    if (to_field_) documents_.append(text_.view());
    if (documents_.size() > kLargestValue) {
      throw Error("too_large", "the JSON for one field is larger than 1 GB")
          .help("set \"rows_each\"");
    }
    if (file_ && file_->is_open()) file_->write(text_, context);
    text_.clear();
  }

  void end(StepContext& context) {
    if (breaks_lines() && in_document_ > 0) text_.append('\n');
    if (!has_lines_) text_.append(opening_.empty() ? "]" : "]}");
    if (!has_lines_ && breaks_lines()) text_.append('\n');
    pass_on(context);
    if (to_field_) ended_.push_back(documents_.size());
    if (file_ && has_lines_ && to_field_ && in_document_ > 0) {
      text_.append('\n');
      file_->write(text_, context);
    }
    if (file_) file_->close();
    in_document_ = 0;
  }

  void emit_documents(const Batch& rows, StepContext& context) {
    ColumnBuilder texts(Type::String, rows.rows());
    size_t start = 0;
    const std::string_view all = documents_.view();
    for (const size_t end : ended_) {
      texts.append_text(all.substr(start, end - start));
      start = end;
    }
    ended_.clear();
    Bytes rest;
    rest.append(all.substr(start));
    documents_ = std::move(rest);
    context.emit(rows.extended(output_, std::array{texts.finish()}));
  }

  bool kettle_;
  JsonStyle style_;
  bool has_lines_;
  bool object_per_field_;
  bool only_with_rows_;
  bool to_field_ = false;
  bool numbers_files_ = false;
  int64_t rows_each_ = 0;
  std::vector<Member> members_;
  SchemaPtr output_;
  std::optional<DocumentOutput> file_;
  std::string opening_;

  Bytes text_;
  /// For the field: whole documents, each up to its place in `ended_`, and the start of the next.
  Bytes documents_;
  std::vector<size_t> ended_;
  Batch last_row_;
  int64_t in_document_ = 0;
  int64_t parts_ = 0;
};

Bound bind(const WriteJsonOptions& json, BindContext& context) {
  auto step = std::make_unique<WriteJson>(json, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<WriteJsonOptions>& step) {
  step.name = "write_json";
  step.kettle = "JsonOutput";
  step.family = "XML and JSON";
  step.summary = "Writes rows as a JSON array or as JSON Lines, to files or into a field.";
  step.example = "- write_json: out/orders.jsonl";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
