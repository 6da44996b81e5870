#include "base/node.h"

#include "base/text.h"

namespace decant {

Node Node::scalar(std::string name, std::string text) {
  return {.name = std::move(name), .text = std::move(text), .kind = Kind::Scalar};
}

Node Node::map(std::string name) { return {.name = std::move(name), .kind = Kind::Map}; }

Node Node::list(std::string name) { return {.name = std::move(name), .kind = Kind::List}; }

const Node* Node::find(std::string_view path) const {
  const size_t slash = path.find('/');
  for (const Node& child : children) {
    if (!equals_ignoring_case(child.name, path.substr(0, slash))) continue;
    return slash == std::string_view::npos ? &child : child.find(path.substr(slash + 1));
  }
  return nullptr;
}

std::vector<const Node*> Node::find_all(std::string_view path) const {
  const size_t slash = path.rfind('/');
  const Node* parent = slash == std::string_view::npos ? this : find(path.substr(0, slash));
  std::vector<const Node*> found;
  if (parent == nullptr) return found;
  for (const Node& child : parent->children) {
    if (equals_ignoring_case(child.name, path.substr(slash + 1))) found.push_back(&child);
  }
  return found;
}

std::string Node::text_at(std::string_view path) const {
  const Node* node = find(path);
  return node != nullptr ? node->text : std::string();
}

bool Node::flag_at(std::string_view path, bool absent) const {
  const std::string value = text_at(path);
  return value.empty() ? absent : equals_ignoring_case(value, "Y");
}

Node& Node::add(Node child) {
  if (kind != Kind::List) kind = Kind::Map;
  return children.emplace_back(std::move(child));
}

Node& Node::add_at(std::string_view path, std::string value) {
  const size_t slash = path.find('/');
  const std::string first(path.substr(0, slash));
  if (slash == std::string_view::npos) return add(scalar(first, std::move(value)));
  for (Node& child : children) {
    if (child.name == first) return child.add_at(path.substr(slash + 1), std::move(value));
  }
  return add(map(first)).add_at(path.substr(slash + 1), std::move(value));
}

}  // namespace decant
