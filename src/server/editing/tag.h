#pragma once

#include "base/node.h"

namespace decant::server {

/// An XML element with every byte that spells it, so that a part of a file can change and the rest
/// stay as it is. Names are found in any letter case, and paths are as in Node.
struct Tag {
  std::string name;
  /// What stands between it and the tag before it: blanks, comments, stray text.
  std::string lead;
  std::string open;
  std::vector<Tag> children;
  /// What follows its last child; without children, all that it holds.
  std::string body;
  /// Empty for `<tag/>`.
  std::string close;

  /// A nameless tag around a whole file, which must be well formed.
  static Tag parse(std::string_view text);
  std::string text() const;
  /// What a reader sees in it.
  Node read() const;

  Tag* find(std::string_view path);
  /// Makes what is missing.
  Tag& reach(std::string_view path);
  /// Copies of its children of that name.
  std::vector<Tag> group(std::string_view child) const;
  /// Puts these in the places of its children of that name. The comments above a child that is
  /// gone stay.
  void replace_group(std::string_view child, std::vector<Tag> tags);

  /// A tag that is indented to be a child of this one, and is not one yet.
  Tag new_child(const Node& content) const;
  void set_text(std::string_view text);
};

}  // namespace decant::server
