#include "files/xml/xml_printer.h"

#include <algorithm>

#include "files/xml/libxml.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

using Style = XmlEscaper::Style;

std::string qualified_name(const xmlNode* node) {
  std::string name(node->ns != nullptr ? view_of(node->ns->prefix) : "");
  if (!name.empty()) name += ':';
  return name.append(view_of(node->name));
}

class TreePrinter {
 public:
  TreePrinter(const XmlEscaper& escaper, Bytes& out) : escaper_(escaper), out_(out) {}

  void print(xmlNode* node) {
    switch (node->type) {
      case XML_ELEMENT_NODE:
        return print_element(node);
      case XML_DOCUMENT_NODE:
        return print_children(node);
      case XML_TEXT_NODE:
        return escaper_.text(view_of(node->content), out_);
      case XML_CDATA_SECTION_NODE:
        return out_.append(message("<![CDATA[{}]]>", view_of(node->content)));
      case XML_COMMENT_NODE:
        return out_.append(message("<!--{}-->", view_of(node->content)));
      case XML_PI_NODE:
        return out_.append(message("<?{} {}?>", view_of(node->name), view_of(node->content)));
      default:
        return;
    }
  }

 private:
  void print_children(const xmlNode* parent) {
    for (xmlNode* child = parent->children; child != nullptr; child = child->next) print(child);
  }

  void declare(const xmlNs* space) {
    const std::string_view prefix = view_of(space->prefix);
    declared_.push_back(prefix);
    escaper_.attribute(message("xmlns{}{}", prefix.empty() ? "" : ":", prefix),
                       view_of(space->href), out_);
  }

  /// A part of a document needs the namespaces that were declared above it.
  void declare_inherited(xmlNode* element, const xmlNs* space) {
    const std::string_view prefix = space != nullptr ? view_of(space->prefix) : "";
    if (prefix == "xml" || std::ranges::count(declared_, prefix) > 0) return;
    if (space == nullptr) space = xmlSearchNs(element->doc, element, nullptr);
    if (space != nullptr && !view_of(space->href).empty()) declare(space);
  }

  void print_element(xmlNode* element) {
    const size_t outer = declared_.size();
    const std::string name = qualified_name(element);
    out_.append('<');
    out_.append(name);
    for (const xmlNs* space = element->nsDef; space != nullptr; space = space->next) declare(space);
    declare_inherited(element, element->ns);
    std::vector<std::pair<std::string, std::string>> attributes;
    for (xmlAttr* each = element->properties; each != nullptr; each = each->next) {
      if (each->ns != nullptr) declare_inherited(element, each->ns);
      const XmlNode attribute{reinterpret_cast<xmlNode*>(each)};
      attribute.append_text(attributes.emplace_back(qualified_name(attribute.raw), "").second);
    }
    if (escaper_.style() == Style::Xalan) std::ranges::sort(attributes);
    for (const auto& [key, value] : attributes) escaper_.attribute(key, value, out_);
    if (element->children == nullptr) {
      out_.append("/>");
    } else {
      out_.append('>');
      print_children(element);
      out_.append(message("</{}>", name));
    }
    declared_.resize(outer);
  }

  const XmlEscaper& escaper_;
  Bytes& out_;
  std::vector<std::string_view> declared_;
};

}  // namespace

XmlEscaper::XmlEscaper(Style style, const Charset& charset) : style_(style) {
  if (!charset.is_utf8()) recoder_.emplace(charset);
}

bool XmlEscaper::needs_number(char32_t code, std::string_view bytes, bool in_attribute) const {
  if (style_ == Style::Dom4j) return false;
  if (code == '\t' || code == '\n') return in_attribute;
  if (code == '\r') return true;
  if (code < ' ' || code == 0xFFFE || code == 0xFFFF) {
    if (style_ == Style::Xalan) return true;
    throw Error("bad_value", "XML cannot hold the character U+{:04X}", static_cast<uint32_t>(code))
        .help("remove it from the value first");
  }
  if (style_ == Style::Xalan && (code > 0xFFFF || (code <= 0x9F && !in_attribute))) return true;
  Bytes encoded;
  return recoder_ && !recoder_->encode(bytes, encoded);
}

void XmlEscaper::escape(std::string_view text, bool in_attribute, Bytes& out) const {
  const auto is_doubtful = [](unsigned char byte) {
    return byte < ' ' || byte >= 0x7F || byte == '<' || byte == '>' || byte == '&' || byte == '"';
  };
  for (size_t next = 0; next < text.size();) {
    const size_t start = std::find_if(text.begin() + next, text.end(), is_doubtful) - text.begin();
    out.append(text.substr(next, start - next));
    if (start == text.size()) return;
    next = start;
    const char32_t code = next_character(text, next);
    const std::string_view bytes = text.substr(start, next - start);
    // Woodstox escapes ">" only where it could end "]]>".
    const bool could_close = !in_attribute && (start == 0 || text[start - 1] == ']');
    if (code == '<' || code == '&') {
      out.append(code == '<' ? "&lt;" : "&amp;");
    } else if (code == '>') {
      out.append(style_ != Style::Woodstox || could_close ? "&gt;" : ">");
    } else if (code == '"') {
      out.append(in_attribute ? "&quot;" : "\"");
    } else if (!needs_number(code, bytes, in_attribute)) {
      out.append(bytes);
    } else {
      const auto number = static_cast<uint32_t>(code);
      out.append(style_ == Style::Woodstox ? message("&#x{:x};", number)
                                           : message("&#{};", number));
    }
  }
}

void XmlEscaper::attribute(std::string_view name, std::string_view value, Bytes& out) const {
  out.append(' ');
  out.append(name);
  out.append("=\"");
  escape(value, true, out);
  out.append('"');
}

void print_xml(XmlNode node, const XmlEscaper& escaper, Bytes& out) {
  const xmlElementType type = node.raw->type;
  if (type == XML_DOCUMENT_NODE && escaper.style() == Style::Dom4j) {
    out.append("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  }
  if (type != XML_ATTRIBUTE_NODE) return TreePrinter(escaper, out).print(node.raw);
  std::string value;
  node.append_text(value);
  Bytes printed;
  escaper.attribute(qualified_name(node.raw), value, printed);
  out.append(printed.view().substr(1));
}

bool is_xml_name(const std::string& name) { return xmlValidateName(xml_chars(name), 0) == 0; }

std::string xalan_declaration(const Charset& charset) {
  return message(R"(<?xml version="1.0" encoding="{}" standalone="no"?>)", charset.name());
}

}  // namespace decant::files
