#include <algorithm>

#include "files/xml/xml_printer.h"
#include "sdk/step.h"
#include "steps/xml/xml_field.h"
#include "values/conversion.h"

namespace decant {
namespace {

using files::XmlEscaper;
using Kind = XmlField::Kind;

constexpr Choice kKinds[] = {{Kind::Element, "element", "N"}, {Kind::Attribute, "attribute", "Y"}};

struct AddXmlOptions {
  std::string field = "xml";
  std::string root = "row";
  std::vector<XmlField> fields;
  bool declaration = false;
  bool omit_nulls = false;
  std::string encoding;
};

void declare_field(XmlField& field, Options& options) {
  declare_xml_field(field, options);
  options.choice(field.kind, "kind", kKinds)
      .xml("attribute")
      .forgiving()
      .injected("OUTPUT_ATTRIBUTE")
      .help("An element, or an attribute. An element named like the root gives the root's text.");
  options.text(field.parent, "of")
      .xml("attributeParentName")
      .injected("OUTPUT_ATTRIBUTE_PARENT_NAME")
      .help("An earlier element that the attribute belongs to. By default, the root.");
  options.text(field.null_text, "null_as")
      .xml("nullif")
      .injected("OUTPUT_NULL_STRING")
      .help("The text for a NULL.");
}

void declare(AddXmlOptions& xml, Options& options) {
  options.text(xml.field, "field").xml("valueName").injected("VALUE_NAME").help("The new field.");
  options.text(xml.root, "root")
      .xml("xml_repeat_element")
      .injected("ROOT_NODE")
      .help("The element around the values.");
  options.list(xml.fields, "fields", declare_field).xml("fields/field").help("By default, all.");
  options.flag(xml.declaration, "declaration")
      .xml("file/omitXMLheader")
      .inverted()
      .injected("OMIT_XML_HEADER")
      .help("Starts with <?xml ...?>.");
  options.flag(xml.omit_nulls, "omit_nulls")
      .xml("file/omitNullValues")
      .injected("OMIT_NULL_VALUES")
      .help("Leaves a NULL out. Without Kettle's behaviour or `null_as`, that is so anyway.");
  options.text(xml.encoding, "encoding")
      .role(Role::Charset)
      .injected("ENCODING")
      .help("The character set to declare. Characters that it lacks are written as numbers.");
}

/// Kettle formats here with Java's own defaults, and not with the field's.
Field as_printed(Field field, const Format& format, bool kettle) {
  if (!kettle) return with_format(std::move(field), format);
  if (is_numeric(field.type)) {
    return with_format({field.name, field.type, {.mask = "#,##0.###"}}, format);
  }
  if (field.type == Type::Binary) field.format.charset = "UTF-8";
  if (is_temporal(field.type) && !format.mask.empty()) field.format = {.mask = format.mask};
  return field;
}

struct Part {
  XmlField listed;
  size_t field;
  TextPrinter printer;
  bool omits_nulls;
};

struct Plan {
  std::string root;
  std::string declaration;
  bool kettle;
  bool empty_is_null;
  files::Charset charset;
  std::vector<Part> parts;
};

/// Prints the rows of one batch.
class Fragments {
 public:
  Fragments(const Plan& plan, const Batch& batch)
      : plan_(plan),
        escaper_(plan.kettle ? XmlEscaper::Style::Xalan : XmlEscaper::Style::Exact, plan.charset) {
    for (const Part& part : plan.parts) {
      texts_.push_back(part.printer.print(batch.column(part.field)));
    }
  }

  void print(size_t row, Bytes& out) {
    gather(row);
    out.append(plan_.declaration);
    open(plan_.root, kRoot, out);
    const size_t content = out.size();
    for (const auto& [index, text] : elements_) {
      const std::string& tag = plan_.parts[index].listed.tag();
      if (tag == plan_.root) {
        escaper_.text(text, out);
        continue;
      }
      open(tag, index, out);
      const size_t start = out.size();
      escaper_.text(text, out);
      close(tag, start, out);
    }
    close(plan_.root, content, out);
  }

 private:
  static constexpr size_t kRoot = kNoRow;
  struct Attribute {
    size_t owner;
    std::string_view name;
    std::string_view text;
  };

  /// Nothing when its element is left out. Kettle then gives the attribute to the root.
  std::optional<size_t> owner_of(const XmlField& attribute) const {
    if (attribute.parent.empty() || attribute.parent == plan_.root) return kRoot;
    for (const auto& [index, text] : elements_) {
      const std::string& tag = plan_.parts[index].listed.tag();
      if (tag == attribute.parent) return index;
    }
    return plan_.kettle ? std::optional(kRoot) : std::nullopt;
  }

  void gather(size_t row) {
    elements_.clear();
    attributes_.clear();
    for (size_t i = 0; i < texts_.size(); ++i) {
      const XmlField& listed = plan_.parts[i].listed;
      std::string_view text = texts_[i].text(row);
      if (texts_[i].is_null(row) || (plan_.empty_is_null && text.empty())) {
        if (plan_.parts[i].omits_nulls) continue;
        text = listed.null_text;
      }
      if (listed.kind == Kind::Element) {
        elements_.emplace_back(i, text);
        continue;
      }
      const std::optional<size_t> owner = owner_of(listed);
      if (!owner) continue;
      std::erase_if(attributes_, [&](const Attribute& earlier) {
        return earlier.owner == *owner && earlier.name == listed.tag();
      });
      attributes_.push_back({*owner, listed.tag(), text});
    }
    if (!plan_.kettle) return;
    // Java writes namespaces first, and attributes by their names.
    std::ranges::sort(attributes_, {}, [](const Attribute& attribute) {
      return std::pair(!attribute.name.starts_with("xmlns"), attribute.name);
    });
  }

  void open(std::string_view tag, size_t owner, Bytes& out) const {
    out.append('<');
    out.append(tag);
    for (const Attribute& attribute : attributes_) {
      if (attribute.owner == owner) escaper_.attribute(attribute.name, attribute.text, out);
    }
    out.append('>');
  }

  static void close(std::string_view tag, size_t content, Bytes& out) {
    if (out.size() == content) {
      out.truncate(content - 1);
      return out.append("/>");
    }
    out.append("</");
    out.append(tag);
    out.append('>');
  }

  const Plan& plan_;
  XmlEscaper escaper_;
  std::vector<Column> texts_;
  std::vector<std::pair<size_t, std::string_view>> elements_;
  std::vector<Attribute> attributes_;
};

/// `plan` has the parts that come before this one.
void require_owner(const XmlField& listed, const Plan& plan) {
  if (listed.kind != Kind::Attribute || listed.parent.empty() || listed.parent == plan.root) return;
  const auto is_owner = [&](const Part& part) {
    return part.listed.kind == Kind::Element && part.listed.tag() == listed.parent;
  };
  if (std::ranges::any_of(plan.parts, is_owner)) return;
  throw Error("bad_option", "\"of\" names {}, which is no earlier element",
              quoted_value(listed.parent))
      .field(listed.name)
      .help("list the element before its attributes");
}

Bound bind(const AddXmlOptions& xml, BindContext& context) {
  const Conventions& conventions = context.conventions();
  Schema schema = *context.input();
  Plan plan{xml.root, "", conventions.kettle, conventions.empty_is_null,
            xml.encoding.empty() ? files::Charset() : files::Charset(xml.encoding)};
  if (xml.declaration) plan.declaration = files::xalan_declaration(plan.charset);
  check_xml_name(xml.root);
  std::vector<XmlField> fields = xml.fields;
  if (fields.empty() && !plan.kettle) {
    for (const Field& field : schema) fields.push_back({field.name});
  }
  for (const XmlField& listed : fields) {
    check_xml_name(listed.tag());
    if (!plan.kettle) require_owner(listed, plan);
    const size_t index = schema.index(listed.name);
    plan.parts.push_back(
        {listed, index,
         TextPrinter(as_printed(schema[index], listed.format, plan.kettle), conventions),
         xml.omit_nulls || (!plan.kettle && listed.null_text.empty())});
  }
  schema.add({.name = xml.field, .origin = context.name()});
  const SchemaPtr output = share(std::move(schema));
  return map_batches(output, [plan, output](const Batch& batch, Output& out) {
    Fragments fragments(plan, batch);
    ColumnBuilder texts(Type::String, batch.rows());
    Rejections rejections;
    for (size_t row = 0; row < batch.rows(); ++row) {
      try {
        fragments.print(row, texts.characters());
      } catch (const Error& error) {
        rejections.push_back(
            {.row = row, .message = error.what(), .help = error.diagnostic().help});
      }
      texts.end_text();
    }
    out.emit_except(batch.extended(output, std::array{texts.finish()}), batch, rejections);
  });
}

void describe(StepSpec<AddXmlOptions>& step) {
  step.name = "add_xml";
  step.kettle = "AddXML";
  step.family = "XML and JSON";
  step.summary = "Adds a field that holds some of the row's values as an XML element.";
  step.example = "- add_xml:\n    field: order_xml\n    root: order\n    fields: [id, total]";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
