#pragma once

#include <optional>

#include "files/charset.h"
#include "files/xml/xml_document.h"

namespace decant::files {

/// Writes text so that XML reads it back. The result is UTF-8, with a number for each character
/// that the character set lacks. One thread at a time may use it.
class XmlEscaper {
 public:
  /// Kettle's three libraries each escape other characters.
  enum class Style { Exact, Woodstox, Xalan, Dom4j };

  explicit XmlEscaper(Style style, const Charset& charset);
  explicit XmlEscaper(Style style) : style_(style) {}

  Style style() const { return style_; }
  /// These throw "bad_value" for a control character that XML cannot hold; Xalan's writes it.
  void text(std::string_view text, Bytes& out) const { escape(text, false, out); }
  /// Writes ` name="value"`.
  void attribute(std::string_view name, std::string_view value, Bytes& out) const;

 private:
  void escape(std::string_view text, bool in_attribute, Bytes& out) const;
  bool needs_number(char32_t code, std::string_view bytes, bool in_attribute) const;

  Style style_;
  mutable std::optional<Recoder> recoder_;
};

/// A node and all below it, without a declaration or a DTD. In Xalan's style, attributes are
/// sorted.
void print_xml(XmlNode node, const XmlEscaper& escaper, Bytes& out);

/// Whether an element or an attribute may be called so.
bool is_xml_name(const std::string& name);
/// The declaration that Java's transformer writes.
std::string xalan_declaration(const Charset& charset);

}  // namespace decant::files
