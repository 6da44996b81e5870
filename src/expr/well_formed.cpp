#include "expr/well_formed.h"

#include <algorithm>
#include <pugixml.hpp>
#include <set>

#include "files/regex.h"

namespace decant::expr {
namespace {

/// Checks the rules of XML that pugixml lets pass.
class Checker : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    const std::string_view value = node.value();
    switch (node.type()) {
      case pugi::node_doctype:
        has_dtd_ = true;
        return roots_ == 0;
      case pugi::node_declaration:
        return !node.previous_sibling();
      case pugi::node_comment:
        return value.find("--") == std::string_view::npos && !value.ends_with('-');
      case pugi::node_cdata:
        return depth() > 0;
      case pugi::node_pcdata:
        if (depth() == 0) return value.find_first_not_of(" \t\r\n") == std::string_view::npos;
        return is_good_text(value) && value.find("]]>") == std::string_view::npos;
      case pugi::node_element:
        if (depth() == 0) ++roots_;
        return has_good_attributes(node);
      default:
        return true;
    }
  }

  bool end(pugi::xml_node& /*document*/) override { return roots_ == 1; }

 private:
  bool is_good_text(std::string_view text) const {
    static const files::Regex known("#[0-9]+|#x[0-9a-fA-F]+|amp|lt|gt|quot|apos");
    for (size_t i = text.find('&'); i != std::string_view::npos; i = text.find('&', i + 1)) {
      const size_t end = text.find_first_of("; &", i + 1);
      if (end == std::string_view::npos || text[end] != ';') return false;
      if (!has_dtd_ && !known.matches(text.substr(i + 1, end - i - 1))) return false;
    }
    return std::ranges::none_of(text, [](unsigned char byte) {
      return byte == '<' || (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r');
    });
  }

  bool has_good_attributes(const pugi::xml_node& element) const {
    std::set<std::string_view> names;
    for (const pugi::xml_attribute& attribute : element.attributes()) {
      if (!names.insert(attribute.name()).second || !is_good_text(attribute.value())) return false;
    }
    return true;
  }

  int roots_ = 0;
  bool has_dtd_ = false;
};

}  // namespace

bool is_well_formed_xml(std::string_view bytes) {
  constexpr unsigned kEverythingAsWritten =
      (pugi::parse_full | pugi::parse_fragment | pugi::parse_ws_pcdata) & ~pugi::parse_escapes;
  pugi::xml_document document;
  Checker checker;
  return document.load_buffer(bytes.data(), bytes.size(), kEverythingAsWritten) &&
         document.traverse(checker);
}

}  // namespace decant::expr
