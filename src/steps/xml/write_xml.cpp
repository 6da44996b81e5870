#include <algorithm>
#include <set>

#include "files/xml/xml_printer.h"
#include "options/switched_text.h"
#include "sdk/step.h"
#include "steps/documents/document_output.h"
#include "steps/xml/xml_field.h"

namespace decant {
namespace {

using Kind = XmlField::Kind;
using Style = files::XmlEscaper::Style;

constexpr int kKettlePartDigits = 5;
constexpr Choice kKinds[] = {{Kind::Element, "element", "Element"},
                             {Kind::Attribute, "attribute", "Attribute"}};

struct WriteXmlOptions {
  WriteTextOptions file;
  std::string root = "rows";
  std::string row = "row";
  std::string name_space;
  std::vector<XmlField> fields;
  bool omit_nulls = false;
  bool zip = false;
  int split_every = 0;
  bool to_standard_output = false;
};

void declare_field(XmlField& field, Options& options) {
  declare_xml_field(field, options);
  options.choice(field.kind, "kind", kKinds)
      .xml("content_type")
      .injected("OUTPUT_CONTENT_TYPE")
      .help("An element in the row's, or an attribute of it.");
  // Kettle does not use it.
  options.passes_over("nullif");
}

void declare(WriteXmlOptions& xml, Options& options) {
  declare_document_file(xml.file, options);
  options.text(xml.root, "root")
      .xml("xml_main_element")
      .injected("MAIN_ELEMENT")
      .help("The root element.");
  options.text(xml.row, "row")
      .xml("xml_repeat_element")
      .injected("REPEAT_ELEMENT")
      .help("The element of each row.");
  options.text(xml.name_space, "namespace")
      .xml("name_space")
      .injected("NAMESPACE")
      .help("The default namespace.");
  options.list(xml.fields, "fields", declare_field).xml("fields/field").help("By default, all.");
  options.flag(xml.omit_nulls, "omit_nulls")
      .xml("file/omit_null_values")
      .injected("OMIT_NULL_VALUES")
      .help(
          "With Kettle's behaviour, leaves out the element of a NULL. Otherwise that is so "
          "anyway.");
  options.number(xml.split_every, "split_every")
      .xml("file/splitevery")
      .injected("SPLIT_EVERY")
      .help("Starts a new, numbered file after so many rows.");
  options.flag(xml.zip, "zip").xml("file/zipped").injected("ZIPPED").help("Writes a zip archive.");
  options
      .custom("time_format_in_name", switched_text(xml.file.time_format_in_name,
                                                   "file/SpecifyFormat", "file/date_time_format"))
      .xml("")
      .injected("DATE_FORMAT")
      .help("Adds the present time to the name, by this pattern.");
  options.passes_over("file/SpecifyFormat|file/date_time_format");
  options.flag(xml.file.only_with_rows, "only_with_rows")
      .xml("file/do_not_open_newfile_init")
      .injected("DO_NOT_CREATE_FILE_AT_STARTUP")
      .help("Writes no file when there is no row.");
  options.flag(xml.file.add_to_result, "add_to_result")
      .xml("file/add_to_result_filenames")
      .injected("ADD_TO_RESULT")
      .help("Adds the files to the result's files.");
  options.flag(xml.to_standard_output, "to_standard_output")
      .xml("file/servlet_output")
      .injected("PASS_TO_SERVLET")
      .help("Prints it, in place of `file`.");
}

WriteTextOptions file_of(const WriteXmlOptions& xml) {
  WriteTextOptions file = xml.file;
  if (xml.zip) file.compression = files::Compression::Zip;
  return file;
}

struct Part {
  std::string tag;
  size_t field;
  Kind kind;
  TextPrinter printer;
};

class WriteXml : public Step {
 public:
  WriteXml(const WriteXmlOptions& xml, BindContext& context)
      : xml_(xml),
        kettle_(context.conventions().kettle),
        // Kettle omits nothing when it has no list of fields.
        omits_nulls_(!kettle_ || (xml.omit_nulls && !xml.fields.empty())),
        omits_empty_(omits_nulls_ && context.conventions().empty_is_null),
        writes_null_word_(context.variables().is_on("KETTLE_COMPATIBILITY_XML_OUTPUT_NULL_VALUES")),
        file_(file_of(xml), xml.to_standard_output, context),
        escaper_(kettle_ ? Style::Woodstox : Style::Exact, file_.charset()) {
    Schema schema = *context.input();
    if (!context.input_was_empty()) choose_parts(schema, context);
    output_ = share(std::move(schema));
    check_name(xml.root, context);
    check_name(xml.row, context);
    for (const Part& part : parts_) check_name(part.tag, context);
    if (!kettle_) require_distinct_attributes();
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    std::vector<Column> texts;
    texts.reserve(parts_.size());
    for (const Part& part : parts_) texts.push_back(part.printer.print(batch.column(part.field)));
    for (size_t row = 0; row < batch.rows(); ++row, ++rows_) {
      if (rows_ > 0 && xml_.split_every > 0 && rows_ % xml_.split_every == 0) end(context);
      if (!file_.is_open()) begin(context);
      print_row(batch, texts, row);
    }
    file_.write(text_, context);
    context.count({.output = batch.rows()});
    context.emit(batch.relabelled(output_));
  }

  void finish(StepContext& context) override {
    if (rows_ == 0 && !xml_.file.only_with_rows) begin(context);
    if (file_.is_open()) end(context);
  }

 private:
  void check_name(const std::string& name, const Scope& scope) const {
    if (!kettle_) return check_xml_name(name);
    if (files::is_xml_name(name)) return;
    scope.log().warn(message("{} cannot be a name in XML; it is written as Kettle writes it",
                             quoted_value(name)));
  }

  void require_distinct_attributes() const {
    std::set<std::string_view> names;
    for (const Part& part : parts_) {
      if (part.kind != Kind::Attribute || names.insert(part.tag).second) continue;
      throw Error("bad_option", "two attributes are named {}", quoted_value(part.tag))
          .help("give one of them another name with `element`");
    }
  }

  void choose_parts(Schema& schema, const Scope& scope) {
    for (size_t i = 0; xml_.fields.empty() && i < schema.size(); ++i) {
      parts_.push_back({schema[i].name, i, Kind::Element, {schema[i], scope.conventions()}});
    }
    for (const XmlField& listed : xml_.fields) {
      const size_t index = schema.index(listed.name);
      Field field = schema[index];
      if (kettle_) {
        // Kettle passes the length on to later steps, and prints by the listed format alone.
        field.format.length = listed.format.length;
        field.format.precision = listed.format.precision;
        schema.replace(index, field);
        field.format.mask = field.format.decimal = field.format.grouping = field.format.currency =
            "";
      }
      parts_.push_back({listed.tag(), index, listed.kind,
                        TextPrinter(with_format(field, listed.format), scope.conventions())});
    }
  }

  void append(std::initializer_list<std::string_view> pieces) {
    for (const std::string_view piece : pieces) text_.append(piece);
  }

  void print_element(const Part& part, const Column& texts, size_t row) {
    if (texts.is_null(row)) return append({"<", part.tag, "/>"});
    append({"<", part.tag, ">"});
    escaper_.text(texts.text(row), text_);
    append({"</", part.tag, ">"});
  }

  void print_row(const Batch& batch, const std::vector<Column>& texts, size_t row) {
    append({kettle_ ? "<" : "  <", xml_.row});
    size_t i = 0;
    try {
      for (; i < parts_.size(); ++i) {
        if (parts_[i].kind != Kind::Attribute) continue;
        if (!texts[i].is_null(row)) {
          escaper_.attribute(parts_[i].tag, texts[i].text(row), text_);
        } else if (writes_null_word_ && batch.field(parts_[i].field).type == Type::String) {
          escaper_.attribute(parts_[i].tag, "null", text_);
        }
      }
      text_.append('>');
      const size_t content = text_.size();
      for (i = 0; i < parts_.size(); ++i) {
        if (parts_[i].kind != Kind::Element) continue;
        if (kettle_ && i > 0) text_.append(' ');
        const bool is_omitted =
            (omits_nulls_ && texts[i].is_null(row)) || (omits_empty_ && texts[i].text(row).empty());
        if (!is_omitted) print_element(parts_[i], texts[i], row);
      }
      if (text_.size() > content) return append({"</", xml_.row, ">\n"});
      text_.truncate(content - 1);
      text_.append("/>\n");
    } catch (Error& error) {
      throw error.field(batch.field(parts_[i].field).name).note(message("in row {}", rows_ + 1));
    }
  }

  void begin(StepContext& context) {
    std::optional<int64_t> part;
    if (xml_.split_every > 0) part = rows_ / xml_.split_every + (kettle_ ? 1 : 0);
    file_.open(part, kettle_ ? kKettlePartDigits : 1, context);
    const char quote = kettle_ ? '\'' : '"';
    text_.append(message("<?xml version={0}1.0{0} encoding={0}{1}{0}?>\n<{2}", quote,
                         file_.charset().name(), xml_.root));
    if (!xml_.name_space.empty()) escaper_.attribute("xmlns", xml_.name_space, text_);
    text_.append(">\n");
  }

  void end(StepContext& context) {
    append({"</", xml_.root, ">\n"});
    file_.write(text_, context);
    file_.close();
  }

  WriteXmlOptions xml_;
  bool kettle_;
  bool omits_nulls_;
  bool omits_empty_;
  bool writes_null_word_;
  DocumentOutput file_;
  files::XmlEscaper escaper_;
  std::vector<Part> parts_;
  SchemaPtr output_;
  Bytes text_;
  int64_t rows_ = 0;
};

Bound bind(const WriteXmlOptions& xml, BindContext& context) {
  auto step = std::make_unique<WriteXml>(xml, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<WriteXmlOptions>& step) {
  step.name = "write_xml";
  step.kettle = "XMLOutput";
  step.family = "XML and JSON";
  step.summary = "Writes rows to XML files, an element for each.";
  step.example = "- write_xml:\n    file: out/orders.xml\n    root: orders\n    row: order";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
