#include "base/line_ends.h"
#include "steps/documents/document_input.h"
#include "steps/json/json_records.h"
#include "steps/json/yaml_values.h"

namespace decant {
namespace {

using files::JsonKind;
using files::JsonValue;

/// The parser holds the whole file, at many times its size.
constexpr size_t kLargestFile = size_t{64} << 20;
constexpr size_t kReadBytes = size_t{16} << 10;

struct ReadYamlOptions : DocumentOptions {
  Text records;
  bool ignore_missing = false;
};

void declare_field(DocumentField& field, Options& options) {
  options.text(field.name, "name").required().help("The field's name.");
  options.text(field.path, "path")
      .help("A JSONPath from the record, or with Kettle's behaviour a key. By default, its name.");
  declare_document_format(field, options);
}

void declare(ReadYamlOptions& yaml, Options& options) {
  declare_files(yaml, options);
  declare_source_field(yaml, options, "YamlField");
  options.text(yaml.records, "records")
      .yaml_only()
      .help("A JSONPath to the records. By default, each document, or the items of a list.");
  options.flag(yaml.ignore_missing, "ignore_missing")
      .yaml_only()
      .help("Allows a document without `records`.");
  options.list(yaml.fields, "fields", declare_field)
      .xml("fields/field")
      .help("By default, every key of the records.");
  options.text(yaml.encoding, "encoding")
      .yaml_only()
      .role(Role::Charset)
      .help("The character set of files without a byte order mark. By default, UTF-8.");
  declare_parsed_source(yaml, options);
  declare_document_rows(yaml, options);
  // Kettle's step uses neither.
  options.passes_over("validating|encoding");
  options.after_kettle([&yaml](const Node& step) { drop_unused_source(yaml, step); });
}

std::string text_of(Document document, const Scope& scope) {
  files::TextSource source(std::move(document.bytes), document.charset.value_or(files::Charset()));
  Bytes text;
  while (source.append_to(text, kReadBytes) == kReadBytes) {
    if (text.size() > kLargestFile) throw Error("too_large", "the YAML is larger than 64 MB");
  }
  if (!files::is_utf8(text.view()) || text.view().find('\0') != std::string_view::npos) {
    throw Error("bad_charset", "this is not {} text", source.charset().name())
        .help("save it as UTF-8, or give its \"encoding\"");
  }
  if (text.empty() && !document.path.empty() && !scope.conventions().kettle) {
    throw Error("bad_yaml", "the file is empty")
        .help(R"(check that it was written to its end, or set "skip_empty_files: true")");
  }
  // YAML takes a carriage return for a line end, and the parser does not.
  return with_line_feeds(text.view());
}

class ReadYaml : public DocumentInput {
 public:
  ReadYaml(const ReadYamlOptions& yaml, BindContext& context)
      : DocumentInput(yaml,
                      {.error_code = "YamlInput001",
                       .is_typed = true,
                       .ignores_masks = context.conventions().kettle},
                      context) {
    if (!context.conventions().kettle || !yaml.records.empty()) {
      records_.emplace(yaml.fields, yaml.records, yaml.ignore_missing, context);
    }
    for (const DocumentField& field : yaml.fields) keys_.push_back(context.resolve(field.path));
  }

 private:
  void read(Document document, DocumentRows& rows, const Scope& scope) override {
    const auto visit = [&](JsonValue value, int64_t line) {
      if (records_) return records_->read(value, line, rows);
      if (value.is_scalar())
        throw Error("bad_yaml", "a document is no map or list").at({.line = line});
      if (value.is(JsonKind::Object)) return add_map(value, line, rows, scope);
      if (value.size() == 1 && value.begin().is(JsonKind::Object)) {
        return add_map(value.begin(), line, rows, scope);
      }
      // Of a longer list, Kettle puts each whole item into the first field.
      for (const JsonValue item : value) {
        if (!keys_.empty()) set(0, item, rows, scope);
        rows.end_row(line);
      }
    };
    for_each_yaml_document(text_of(std::move(document), scope), scope.conventions().kettle, visit);
  }

  void add_map(JsonValue map, int64_t line, DocumentRows& rows, const Scope& scope) const {
    for (size_t i = 0; i < keys_.size(); ++i) {
      const auto value = keys_[i].empty() ? map : map.member(keys_[i]);
      if (value) set(i, *value, rows, scope);
    }
    rows.end_row(line);
  }

  static void set(size_t field, JsonValue value, DocumentRows& rows, const Scope& scope) {
    if (value.is(JsonKind::Null)) return;
    if (value.is_scalar() && rows.field(field).type != Type::String) {
      return rows.set(field, value.text(), true);
    }
    rows.set(field, kettle_yaml_text(value, scope.conventions()));
  }

  std::optional<JsonRecords> records_;
  std::vector<std::string> keys_;
};

void describe(StepSpec<ReadYamlOptions>& step) {
  step.name = "read_yaml";
  step.kettle = "YamlInput";
  step.family = "XML and JSON";
  step.summary = "Reads records from YAML in files, at a URL or in a field.";
  step.example = "- read_yaml:\n    files: hosts.yaml\n    records: servers";
  step.source = true;
  step.implement(declare, bind_document_input<ReadYaml>);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
