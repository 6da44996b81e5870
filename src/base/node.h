#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace decant {

/// An XML element or a YAML value, as plain data.
struct Node {
  /// XML has only scalars (text) and maps (child elements, whose names may repeat).
  enum class Kind { Null, Scalar, Map, List };

  std::string name;  ///< The tag or key. Items of a YAML list have none.
  std::string text;
  Kind kind = Kind::Null;
  std::vector<Node> children;
  int line = 0;

  static Node scalar(std::string name, std::string text);
  static Node map(std::string name = {});
  static Node list(std::string name = {});

  /// The first node at a path such as "file/name", or null. Letter case is ignored, as in Kettle.
  const Node* find(std::string_view path) const;
  /// Every node of the path's last name, under the first node of each name before it.
  std::vector<const Node*> find_all(std::string_view path) const;
  /// The text at a path; empty when it is absent.
  std::string text_at(std::string_view path) const;
  /// Whether the text at a path is Kettle's "Y"; `absent` when there is none.
  bool flag_at(std::string_view path, bool absent = false) const;

  /// Appends a child and returns it. Like any change, it invalidates references to children.
  Node& add(Node child);
  /// Appends a node with the path's last name, making the nodes before it where they are missing.
  Node& add_at(std::string_view path, std::string value = {});
};

/// The syntax that a Node was read from.
enum class Syntax { Kettle, Yaml };

}  // namespace decant
