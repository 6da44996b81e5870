#include <algorithm>

#include "files/xml/xml_printer.h"
#include "files/xml/xml_text.h"
#include "files/xml/xpath.h"
#include "steps/documents/document_input.h"
#include "values/digits.h"

namespace decant {
namespace {

using files::XmlNode;
using files::XmlPrefixes;
using files::XPath;
using Form = DocumentField::Form;
using Part = DocumentField::Part;

struct ReadXmlOptions : DocumentOptions {
  Text records;
  Text prune;
  bool default_namespace = true;
  bool ignore_comments = false;
  bool tokens = false;
};

constexpr Choice kParts[] = {{Part::Content, "element", "node"},
                             {Part::Attribute, "attribute", "attribut|attribute"}};
constexpr Choice kForms[] = {{Form::Value, "text", "valueof"}, {Form::Markup, "xml", "singlenode"}};

void declare_field(DocumentField& field, Options& options) {
  options.text(field.name, "name").required().injected("INPUTFIELD_NAME").help("The field's name.");
  options.text(field.path, "path")
      .xml("xpath")
      .injected("INPUTFIELD_XPATH")
      .help("An XPath from the record. By default, the child element or attribute of that name.");
  options.choice(field.part, "kind", kParts)
      .xml("element_type")
      .forgiving()
      .injected("INPUTFIELD_ELEMENT_TYPE")
      .help("With `attribute`, the path's last step is an attribute, though it lacks the @.");
  options.choice(field.form, "as", kForms)
      .xml("result_type")
      .forgiving()
      .injected("INPUTFIELD_RESULT_TYPE")
      .help("The node's text, or the node itself with its tags.");
  declare_document_format(field, options);
  declare_repeat(field, options);
}

void declare(ReadXmlOptions& xml, Options& options) {
  declare_files(xml, options);
  declare_source_field(xml, options, "XmlField");
  options.flag(xml.remove_field, "remove_field")
      .yaml_only()
      .help("Leaves that field out of the rows.");
  options.text(xml.records, "records")
      .xml("loopxpath")
      .injected("LOOP_XPATH")
      .help("An XPath to the nodes that make rows. By default, the children of the root.");
  options.list(xml.fields, "fields", declare_field)
      .xml("fields/field")
      .help("By default, every attribute and text in the records.");
  options.text(xml.prune, "prune")
      .xml("prunePath")
      .injected("PRUNE_PATH")
      .help("A path of names. Each element there is searched for records, and then forgotten.");
  options.flag(xml.default_namespace, "default_namespace")
      .xml("namespaceaware")
      .injected("NAMESPACE_AWARE")
      .help("Whether a name without a prefix finds elements in a default namespace.");
  options.flag(xml.ignore_comments, "ignore_comments")
      .xml("ignorecomments")
      .injected("IGNORE_COMMENTS")
      .help("Reads the document without its comments.");
  options.flag(xml.tokens, "tokens")
      .xml("usetoken")
      .injected("USE_TOKENS")
      .help("In a field's path, @_name- stands for the text of an earlier field.");
  options.text(xml.encoding, "encoding")
      .yaml_only()
      .role(Role::Charset)
      .help("The character set, for files that do not declare theirs rightly.");
  declare_parsed_source(xml, options);
  declare_document_rows(xml, options);
  declare_file_facts(xml, options);
  declare_file_size(xml, options);
  options.unsupported("validating", "validating XML as it is read; use the XSD validator step");
  // Kettle hands this to its parser as the document's address, so it has no effect.
  options.passes_over("encoding");
  options.after_kettle([&xml](const Node& step) { drop_unused_source(xml, step); });
}

std::string from_root(const std::string& path) {
  return path.starts_with('/') || path.starts_with('(') ? path : "/" + path;
}

std::string path_text(const DocumentField& field, const Scope& scope) {
  std::string path = scope.resolve(field.path.empty() ? field.name : field.path);
  const size_t last = path.rfind('/') + 1;
  if (field.part == Part::Attribute) return path[last] == '@' ? path : path.insert(last, "@");
  return path;
}

struct FieldPath {
  XPath path;
  /// For a field without a path, where no element has its name.
  std::optional<XPath> attribute;
  Form form;
  /// The fields that its tokens name.
  std::vector<size_t> tokens;
  /// In the present row.
  std::string text = "null";
};

/// Turns each token into a variable, so that a value is never read as part of the path.
std::string with_variables(std::string path, const ReadXmlOptions& xml, std::vector<size_t>& used) {
  for (size_t start = 0; (start = path.find("@_", start)) != std::string::npos;) {
    const size_t end = path.find('-', start);
    if (end == std::string::npos) break;
    std::string name = path.substr(start + 2, end - start - 2);
    const auto field = std::ranges::find_if(xml.fields, [&](const DocumentField& each) {
      return equals_ignoring_case(each.name.raw, name);
    });
    if (field != xml.fields.end()) {
      name = message("$field{} ", used.emplace_back(field - xml.fields.begin()));
    }
    path.replace(start, end + 1 - start, name);
  }
  return path;
}

FieldPath compile(const DocumentField& field, const ReadXmlOptions& xml, const Scope& scope) {
  try {
    std::vector<size_t> tokens;
    const std::string text = path_text(field, scope);
    FieldPath compiled{
        XPath(xml.tokens ? with_variables(text, xml, tokens) : text), {}, field.form};
    compiled.tokens = tokens;
    if (field.path.empty() && files::is_xml_name(text)) compiled.attribute.emplace("@" + text);
    return compiled;
  } catch (Error& error) {
    throw error.field(field.name.raw);
  }
}

class ReadXml : public DocumentInput {
 public:
  ReadXml(const ReadXmlOptions& xml, BindContext& context)
      : DocumentInput(xml, {.error_code = "GetXMLData001", .as_xml_input = true}, context),
        kettle_(context.conventions().kettle),
        records_text_(from_root(xml.records.empty() ? "*/*" : context.resolve(xml.records))),
        records_(records_text_),
        settings_{.drops_default_namespace = xml.default_namespace,
                  .keeps_comments = !xml.ignore_comments} {
    for (const DocumentField& field : xml.fields) {
      fields_.push_back(compile(field, xml, context));
      trims_.push_back(field.format.trim);
    }
    const std::string prune(kettle_ && !xml.field.empty() ? "" : trim(context.resolve(xml.prune)));
    const bool are_local =
        std::ranges::all_of(fields_, [](const FieldPath& each) { return each.path.is_local(); });
    if (!prune.empty()) {
      settings_.record_path = split(from_root(prune).substr(1), "/");
      settings_.by_local_names = true;
      searches_ = from_root(prune) != records_text_;
    } else if (are_local) {
      settings_.record_path = records_.names_from_root();
    }
    settings_.keeps_only_records = are_local && !searches_;
  }

 private:
  void read(Document document, DocumentRows& rows, const Scope& scope) override {
    bool has_streamed = false;
    found_ = 0;
    const auto on_record = [&](XmlNode node, const XmlPrefixes& prefixes) {
      has_streamed = true;
      searches_ ? add_rows(node, prefixes, rows) : add_row(node, prefixes, rows);
    };
    files::XmlSettings settings = settings_;
    if (!settings.record_path.empty()) settings.on_record = on_record;
    const auto text = files::open_xml_text(std::move(document.bytes), document.charset);
    const files::XmlDocument tree(*text, settings);
    if (has_streamed) return;
    index_for_paths(tree);
    add_rows(tree.top(), tree.prefixes(), rows);
    if (found_ > 0 || (kettle_ && !tree.has_default_namespace())) return;
    if (std::exchange(has_warned_, true)) return;
    scope.log().warn(message("{} has nothing at {}{}",
                             document.path.empty() ? "a document" : document.path, records_text_,
                             tree.has_default_namespace()
                                 ? "; it has a default namespace, and the step is not aware"
                                 : ""));
  }

  void add_rows(XmlNode within, const XmlPrefixes& prefixes, DocumentRows& rows) {
    const XPath::Found& records = records_.evaluate(within, prefixes);
    if (records.value) throw Error("bad_path", "{} gives a value, and no nodes", records_text_);
    for (const XmlNode record : records.nodes) add_row(record, prefixes, rows);
  }

  void add_row(XmlNode record, const XmlPrefixes& prefixes, DocumentRows& rows) {
    ++found_;
    size_t index = 0;
    try {
      if (fields_.empty() && !kettle_) set_all(record, rows);
      for (; index < fields_.size(); ++index) set(index, record, prefixes, rows);
    } catch (Error& error) {
      if (fields_.empty()) throw error.at({.line = record.line()});
      return rows.reject_row(error.field(rows.field(index).name), record.line());
    }
    rows.end_row(record.line());
  }

  static void set_all(XmlNode record, DocumentRows& rows) {
    for_each_xml_value(
        record, [&](std::string_view key, std::string_view name, const std::string* text) {
          const size_t field = rows.field_for(key, name);
          if (rows.is_set(field)) {
            throw Error("bad_xml", "a record has more than one {}", key)
                .help(R"(for a row each, name them in "records"; or list the "fields" to read)");
          }
          text != nullptr ? rows.set(field, *text) : rows.set_null(field);
        });
  }

  /// Kettle puts in the value, so the Integer "007" is 7.
  std::string token_text(size_t index, const DocumentRows& rows) const {
    const std::string_view text = trimmed(fields_[index].text, trims_[index]);
    const auto whole = parse_integer(text);
    if (!whole || !is_numeric(rows.field(index).type)) return std::string(text);
    const bool is_double = rows.field(index).type == Type::Number;
    return is_double ? java_text(static_cast<double>(*whole)) : std::to_string(*whole);
  }

  void set(size_t index, XmlNode record, const XmlPrefixes& prefixes, DocumentRows& rows) {
    FieldPath& field = fields_[index];
    for (const size_t token : field.tokens) {
      field.path.set_variable(message("field{}", token),
                              token < index ? token_text(token, rows) : "null");
    }
    const XPath::Found* found = &field.path.evaluate(record, prefixes);
    if (found->nodes.empty() && field.attribute)
      found = &field.attribute->evaluate(record, prefixes);
    field.text = found->value.value_or("");
    if (!kettle_ && found->nodes.size() > 1) {
      throw Error("bad_path", "the path matches {} in one record",
                  counted(found->nodes.size(), "node"))
          .help("for a row each, name them in \"records\"; or pick one, as with [1]");
    }
    if (found->nodes.empty()) {
      if (kettle_ || found->value) rows.set(index, field.text);
      return;
    }
    const XmlNode node = found->nodes.front();
    if (field.form == Form::Markup) {
      using Style = files::XmlEscaper::Style;
      Bytes markup;
      print_xml(node, files::XmlEscaper(kettle_ ? Style::Dom4j : Style::Exact), markup);
      field.text = markup.view();
    } else {
      node.append_text(field.text);
    }
    if (kettle_ || !field.text.empty() || !node.is_nil()) rows.set(index, field.text);
  }

  bool kettle_;
  std::string records_text_;
  XPath records_;
  files::XmlSettings settings_;
  std::vector<FieldPath> fields_;
  std::vector<Trim> trims_;
  /// The elements that stream are not the records, but hold them.
  bool searches_ = false;
  size_t found_ = 0;
  bool has_warned_ = false;
};

void describe(StepSpec<ReadXmlOptions>& step) {
  step.name = "read_xml";
  step.kettle = "getXMLData";
  step.family = "XML and JSON";
  step.summary = "Reads records from XML in files, at a URL or in a field.";
  step.example = "- read_xml:\n    files: orders.xml\n    records: /orders/order";
  step.source = true;
  step.implement(declare, bind_document_input<ReadXml>);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
