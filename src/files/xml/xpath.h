#pragma once

#include <optional>

#include "files/xml/xml_document.h"

namespace decant::files {

/// An XPath 1.0 expression, with `lower-case`, `upper-case` and `ends-with` as Kettle has them. A
/// prefix means what the document binds it to. One thread at a time may use it.
class XPath {
 public:
  /// Throws "bad_path".
  explicit XPath(const std::string& text);
  XPath(XPath&& other) noexcept;
  ~XPath();

  /// Sets `$name` to a text.
  void set_variable(const std::string& name, const std::string& value);

  struct Found {
    /// In the document's order.
    std::vector<XmlNode> nodes;
    /// Where it gives a number, a text or a Boolean instead.
    std::optional<std::string> value;
  };
  /// It lasts until the next call. Throws "bad_path".
  const Found& evaluate(XmlNode node, const XmlPrefixes& prefixes);

  /// Whether it needs only the node, what is below it, and its ancestors' attributes.
  bool is_local() const;
  /// The names of a path such as /a/*/c. None for any other expression.
  std::vector<std::string> names_from_root() const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

/// Makes paths quicker on a document that will not change any more.
void index_for_paths(const XmlDocument& document);

}  // namespace decant::files
