#include "options/switched_text.h"

#include "base/diagnostic.h"

namespace decant {

CustomOption switched_text(std::string& text, std::string_view flag_tag,
                           std::string_view text_tag) {
  const auto read = [&text, flag_tag, text_tag](const Node& node, Syntax syntax) {
    if (syntax == Syntax::Kettle) {
      text = node.flag_at(flag_tag) ? node.text_at(text_tag) : "";
    } else if (node.children.empty()) {
      text = node.text;
    } else {
      throw Error("bad_option", "\"{}\" takes a single value", node.name);
    }
  };
  const auto write = [&text, flag_tag, text_tag](Node& node, Syntax syntax) {
    if (syntax == Syntax::Kettle) {
      node.add_at(flag_tag, text.empty() ? "N" : "Y");
      node.add_at(text_tag, text);
    } else if (!text.empty()) {
      node = Node::scalar(node.name, text);
    }
  };
  return {read, write, R"({"type": "string"})"};
}

}  // namespace decant
