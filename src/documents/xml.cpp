#include "documents/xml.h"

#include <algorithm>
#include <pugixml.hpp>

#include "base/diagnostic.h"
#include "base/file_text.h"
#include "files/xml/xml_text.h"

namespace decant {
namespace {

constexpr int kDeepest = 200;

class TreeReader {
 public:
  TreeReader(std::string_view text, const std::string& path) : text_(text), path_(path) {}

  /// Offsets must be asked for in the order of the text.
  int line_at(size_t offset) {
    offset = std::clamp(offset, counted_, text_.size());
    line_ += static_cast<int>(std::count(text_.begin() + counted_, text_.begin() + offset, '\n'));
    counted_ = offset;
    return line_;
  }

  Node read(const pugi::xml_node& element, int depth) {
    Node node = Node::scalar(element.name(), "");
    node.line = line_at(element.offset_debug());
    if (depth > kDeepest) {
      throw Error("limit", "XML is nested more than {} deep", kDeepest).at({path_, node.line});
    }
    for (const pugi::xml_node& child : element.children()) {
      if (child.type() == pugi::node_element) {
        node.add(read(child, depth + 1));
      } else {
        node.text += child.value();
      }
    }
    if (!node.children.empty()) node.text.clear();
    return node;
  }

 private:
  std::string_view text_;
  const std::string& path_;
  size_t counted_ = 0;
  int line_ = 1;
};

void write_element(const Node& node, size_t depth, std::string& out) {
  out.append(2 * depth, ' ');
  if (node.children.empty() && node.text.empty()) {
    out += "<" + node.name + "/>\n";
    return;
  }
  out += "<" + node.name + (node.children.empty() ? ">" : ">\n");
  for (const char byte : node.text) {
    if (byte == '<' || byte == '>' || byte == '&') {
      out += byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : "&amp;";
    } else if (byte >= 0 && byte < ' ' && byte != '\n') {
      out += message("&#{};", static_cast<int>(byte));
    } else {
      out += byte;
    }
  }
  for (const Node& child : node.children) write_element(child, depth + 1, out);
  if (!node.children.empty()) out.append(2 * depth, ' ');
  out += "</" + node.name + ">\n";
}

}  // namespace

Node read_xml(const std::string& path) {
  const std::string bytes = read_whole_file(path);
  return parse_xml(text_of_file(bytes, path, files::declared_xml_charset(bytes)), path);
}

Node parse_xml(const std::string& text, const std::string& path) {
  pugi::xml_document document;
  // A separator may well be one space or tab, so text that is all blanks counts.
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(),
                           pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
  TreeReader reader(text, path);
  if (!parsed) {
    throw Error("bad_xml", "this is not well-formed XML: {}", to_lower(parsed.description()))
        .at({path, reader.line_at(parsed.offset)})
        .help("the file may be cut short or hold a merge conflict; restore it or mend that line");
  }
  return reader.read(document.document_element(), 0);
}

std::string write_xml(const Node& root) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  write_element(root, 0, text);
  return text;
}

}  // namespace decant
