#include "files/xml/xml_printer.h"
#include "files/xml/xpath.h"
#include "sdk/step.h"
#include "values/conversion.h"

namespace decant {
namespace {

using files::XmlDocument;
using files::XPath;

struct JoinXmlOptions {
  std::string target_step;
  std::string target_field;
  std::string source_step;
  std::string source_field;
  std::string path;
  bool compares = false;
  std::string compare_field;
  std::string field = "joined";
  bool declaration = false;
  bool omit_empty = false;
  std::string encoding;
};

void declare(JoinXmlOptions& join, Options& options) {
  options.text(join.target_step, "target_step")
      .xml("targetXMLstep")
      .role(Role::InfoStep)
      .required()
      .injected("TARGET_XML_STEP")
      .help("The step whose one row has the document.");
  options.text(join.target_field, "target_field")
      .xml("targetXMLfield")
      .required()
      .injected("TARGET_XML_FIELD")
      .help("Its field with the document.");
  options.text(join.source_step, "source_step")
      .xml("sourceXMLstep")
      .role(Role::InfoStep)
      .required()
      .injected("SOURCE_XML_STEP")
      .help("The step whose rows have the elements to put into it.");
  options.text(join.source_field, "source_field")
      .xml("sourceXMLfield")
      .required()
      .injected("SOURCE_XML_FIELD")
      .help("Its field with an element.");
  options.text(join.path, "path")
      .xml("targetXPath")
      .required()
      .injected("TARGET_XPATH")
      .help("An XPath to the element that they are added to.");
  options.flag(join.compares, "per_row")
      .xml("complexJoin")
      .injected("COMPLEX_JOIN")
      .help("Follows the path anew for each row, with its `compare_field` in place of ?.");
  options.text(join.compare_field, "compare_field")
      .xml("joinCompareField")
      .injected("JOIN_COMPARE_FIELD")
      .help("That field of the source. Without Kettle's behaviour, naming it implies `per_row`.");
  options.text(join.field, "field")
      .xml("valueXMLField")
      .injected("VALUE_XML_FIELD")
      .help("The new field.");
  options.flag(join.declaration, "declaration")
      .xml("omitXMLHeader")
      .inverted()
      .injected("OMIT_XML_HEADER")
      .help("Starts with <?xml ...?>.");
  options.flag(join.omit_empty, "omit_empty")
      .xml("omitNullValues")
      .injected("OMIT_NULL_VALUES")
      .help("Removes elements with neither content nor attributes.");
  options.text(join.encoding, "encoding")
      .role(Role::Charset)
      .injected("ENCODING")
      .help("The character set to declare. Characters that it lacks are written as numbers.");
}

XmlDocument parse(const Column& texts, size_t row, const std::string& field) {
  // Java reads these documents without regard to namespaces.
  static const files::XmlSettings settings{.drops_default_namespace = true,
                                           .allows_unbound_prefixes = true};
  try {
    return XmlDocument::of_text(texts.text(row), settings);
  } catch (Error& error) {
    throw error.field(field).at({message("the text of \"{}\"", field)});
  }
}

class JoinXml : public Step {
 public:
  JoinXml(const JoinXmlOptions& join, BindContext& context)
      : join_(join),
        kettle_(context.conventions().kettle),
        compares_(join.compares || (!kettle_ && !join.compare_field.empty())),
        charset_(join.encoding.empty() ? "UTF-8" : join.encoding) {
    Schema schema = *context.info_fields(join.target_step);
    schema.add({.name = join.field, .origin = context.name()});
    output_ = share(std::move(schema));
    std::string path = join.path;
    if (compares_) {
      for (const char* quoted : {"'?'", "\"?\""}) path = replace_all(path, quoted, "$value ");
      // In Kettle a bare ? may stand for any part of the path, or all of it.
      if (kettle_ && path.find('?') != std::string::npos) return;
      path = replace_all(path, "?", "$value ");
    }
    path_.emplace(path);
  }

  const SchemaPtr& output() const { return output_; }

  void finish(StepContext& context) override {
    const Batch target = read_target(context);
    if (target.empty()) return;
    const auto texts = [&](const Batch& batch, const std::string& name) {
      const size_t index = batch.schema()->index(name);
      return TextPrinter(batch.field(index), context.conventions()).print(batch.column(index));
    };
    XmlDocument document = parse(texts(target, join_.target_field), 0, join_.target_field);
    files::XmlNode place = compares_ ? files::XmlNode() : find(document, "");
    while (const auto batch = context.read_info(join_.source_step)) {
      if (batch->empty()) continue;
      const Column elements = texts(*batch, join_.source_field);
      const Column values = compares_ ? compared_values(*batch, context) : Column();
      for (size_t row = 0; row < batch->rows(); ++row) {
        if (compares_) place = find(document, std::string(values.text(row)));
        document.append(place, parse(elements, row, join_.source_field));
      }
    }
    if (join_.omit_empty) document.remove_empty_elements();
    using Style = files::XmlEscaper::Style;
    ColumnBuilder text(Type::String);
    if (join_.declaration) text.characters().append(files::xalan_declaration(charset_));
    print_xml(document.top(), files::XmlEscaper(kettle_ ? Style::Xalan : Style::Exact, charset_),
              text.characters());
    text.end_text();
    context.emit(target.extended(output_, std::array{text.finish()}));
  }

 private:
  Batch read_target(StepContext& context) const {
    Batch first;
    size_t rows = 0;
    while (const auto batch = context.read_info(join_.target_step)) {
      if (first.empty() && !batch->empty()) first = batch->slice(0, 1);
      rows += batch->rows();
    }
    if (rows <= 1) return first;
    const std::string what = message("step \"{}\" gives {}, and only one can be joined to",
                                     join_.target_step, counted(rows, "row"));
    if (!kettle_) throw Error("bad_value", "{}", what);
    context.log().warn(what);
    return first;
  }

  /// Kettle takes Java's text of the value, whatever its format.
  Column compared_values(const Batch& batch, const Scope& scope) const {
    const size_t index = batch.schema()->index(join_.compare_field);
    Field field = batch.field(index);
    if (is_numeric(field.type))
      field.format = {.mask = kettle_ && field.type == Type::Integer ? "0" : ""};
    return TextPrinter(field, scope.conventions()).print(batch.column(index));
  }

  files::XmlNode find(const XmlDocument& document, const std::string& value) {
    std::optional<XPath> own;
    XPath& path = path_ ? *path_ : own.emplace(replace_all(join_.path, "?", value));
    path.set_variable("value", value);
    const XPath::Found& found = path.evaluate(document.top(), document.prefixes());
    if (!found.nodes.empty()) return found.nodes.front();
    throw Error("bad_path", "the document has nothing at {}",
                compares_ ? replace_all(join_.path, "?", value) : join_.path);
  }

  JoinXmlOptions join_;
  bool kettle_;
  bool compares_;
  files::Charset charset_;
  std::optional<XPath> path_;
  SchemaPtr output_;
};

Bound bind(const JoinXmlOptions& join, BindContext& context) {
  auto step = std::make_unique<JoinXml>(join, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<JoinXmlOptions>& step) {
  step.name = "join_xml";
  step.kettle = "XMLJoin";
  step.family = "XML and JSON";
  step.summary = "Puts the XML elements of one step's rows into another step's document.";
  step.example =
      "- join_xml:\n    target_step: orders\n    target_field: xml\n    source_step: lines\n"
      "    source_field: xml\n    path: //order[@id=?]\n    compare_field: order_id";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
