#include "entries/numbered_arguments.h"

#include "base/text.h"

namespace decant {

CustomOption numbered_arguments(std::vector<std::string>& arguments, std::string json_schema) {
  return {.read =
              [&arguments](const Node& node, Syntax syntax) {
                if (syntax == Syntax::Yaml) {
                  if (node.kind == Node::Kind::Scalar) arguments.push_back(node.text);
                  for (const Node& item : node.children) arguments.push_back(item.text);
                  return;
                }
                const auto next = [&] {
                  return node.text_at(message("argument{}", arguments.size()));
                };
                while (!next().empty()) arguments.push_back(next());
              },
          .write =
              [&arguments](Node& node, Syntax syntax) {
                if (syntax == Syntax::Yaml && !arguments.empty()) node = Node::list();
                for (size_t i = 0; i < arguments.size(); ++i) {
                  const std::string tag = syntax == Syntax::Yaml ? "" : message("argument{}", i);
                  node.add(Node::scalar(tag, arguments[i]));
                }
              },
          .json_schema = std::move(json_schema)};
}

}  // namespace decant
