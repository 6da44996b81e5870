#include "steps/documents/document_input.h"
#include "steps/json/json_lists.h"

namespace decant {
namespace {

struct ReadJsonOptions : DocumentOptions {
  Text records;
  bool ignore_missing = false;
  bool missing_is_null = true;
  bool lenient = false;
};

void declare_field(DocumentField& field, Options& options) {
  options.text(field.name, "name").required().injected("FIELD_NAME").help("The field's name.");
  options.text(field.path, "path")
      .injected("FIELD_PATH")
      .help("A JSONPath from the record, such as address.city. By default, the key of that name.");
  declare_document_format(field, options);
  declare_repeat(field, options);
}

void declare(ReadJsonOptions& json, Options& options) {
  declare_files(json, options);
  declare_source_field(json, options, "valueField");
  options.flag(json.remove_field, "remove_field")
      .xml("removeSourceField")
      .injected("REMOVE_SOURCE_FIELDS")
      .help("Leaves that field out of the rows.");
  options.text(json.records, "records")
      .yaml_only()
      .help("A JSONPath to the records, such as data.items. By default, those at the top.");
  options.list(json.fields, "fields", declare_field)
      .xml("fields/field")
      .help("By default, every key of the records.");
  options.flag(json.ignore_missing, "ignore_missing")
      .xml("ignoreMissingPath")
      .injected("IGNORE_MISSING_PATH")
      .help(
          "Allows a document without `records`; with Kettle's behaviour, without a field's path.");
  options.flag(json.missing_is_null, "missing_is_null")
      .xml("defaultPathLeafToNull")
      .absent("Y")
      .help("With Kettle's behaviour, an object that lacks a path's last key gives a NULL.");
  options.flag(json.lenient, "lenient")
      .yaml_only()
      .help("Takes trailing commas, and single or no quotes, as Kettle always does.");
  options.text(json.encoding, "encoding")
      .yaml_only()
      .role(Role::Charset)
      .help("The character set of files without a byte order mark. By default, UTF-8.");
  declare_parsed_source(json, options);
  declare_document_rows(json, options);
  declare_file_facts(json, options);
  declare_file_size(json, options);
  // Later versions write this, and 9.0 does not read it.
  options.passes_over("includeNulls");
  options.after_kettle([&json](const Node& step) { drop_unused_source(json, step); });
}

class ReadJson : public DocumentInput {
 public:
  ReadJson(const ReadJsonOptions& json, BindContext& context)
      : DocumentInput(json, {.error_code = "JsonInput001", .is_typed = true, .as_json_input = true},
                      context),
        reader_(json.lenient || context.conventions().kettle ? files::JsonSyntax::Lenient
                                                             : files::JsonSyntax::Strict) {
    if (context.conventions().kettle && json.records.empty()) {
      lists_.emplace(json.fields, json.ignore_missing, json.missing_is_null, context);
    } else {
      records_.emplace(json.fields, json.records, json.ignore_missing, context);
    }
  }

 private:
  void read(Document document, DocumentRows& rows, const Scope& /*scope*/) override {
    static const files::Charset utf8;
    files::TextSource text(std::move(document.bytes), document.charset.value_or(utf8));
    reader_.start(text);
    if (lists_) return lists_->read(reader_, rows);
    // JSON Lines may have no line, but a JSON file has a value.
    if (!reader_.has_value() && to_lower(document.path).ends_with(".json")) {
      throw Error("bad_json", "the file is empty")
          .help(R"(check that it was written to its end, or set "skip_empty_files: true")");
    }
    if (records_) records_->read(reader_, rows);
  }

  files::JsonReader reader_;
  std::optional<JsonLists> lists_;
  std::optional<JsonRecords> records_;
};

void describe(StepSpec<ReadJsonOptions>& step) {
  step.name = "read_json";
  step.kettle = "JsonInput";
  step.family = "XML and JSON";
  step.summary = "Reads JSON or JSON Lines from files, a URL or a field.";
  step.example = "- read_json:\n    files: orders.json\n    records: data.orders";
  step.source = true;
  step.implement(declare, bind_document_input<ReadJson>);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
