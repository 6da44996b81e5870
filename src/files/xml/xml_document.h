#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "files/byte_source.h"

struct _xmlDoc;
struct _xmlNode;

namespace decant::files {

/// A node of a document, which must outlive it.
struct XmlNode {
  _xmlNode* raw = nullptr;

  int64_t line() const;
  /// Appends its text and that of all below it.
  void append_text(std::string& out) const;
  /// Whether it has xsi:nil="true".
  bool is_nil() const;
};

/// Namespaces by their prefixes.
using XmlPrefixes = std::map<std::string, std::string, std::less<>>;

struct XmlSettings {
  /// Elements in a default namespace are in none, so that a path finds them by their bare names.
  bool drops_default_namespace = false;
  bool allows_unbound_prefixes = false;
  bool allows_doctype = true;
  bool keeps_comments = true;
  bool keeps_cdata = true;

  /// The names from the root down to the elements that are handed to `on_record` as each ends, and
  /// then forgotten. "*" is any name.
  std::vector<std::string> record_path;
  /// Those names have no prefixes, and match in any namespace.
  bool by_local_names = false;
  /// What lies outside the records is forgotten too.
  bool keeps_only_records = false;
  std::function<void(XmlNode, const XmlPrefixes&)> on_record;
};

/// A document as a tree. No external entity or DTD is read: a reference to one is an error.
class XmlDocument {
 public:
  /// From UTF-8, whatever it declares. Errors have a line and no file.
  explicit XmlDocument(ByteSource& text, const XmlSettings& settings = {});
  static XmlDocument of_text(std::string_view text, const XmlSettings& settings = {});
  static XmlDocument of_file(const std::string& path, const XmlSettings& settings = {});

  /// The node above the root element.
  XmlNode top() const;
  const XmlPrefixes& prefixes() const { return prefixes_; }
  bool has_default_namespace() const;

  /// Copies another document's root element to the end of one of this one's elements.
  void append(XmlNode parent, const XmlDocument& other);
  /// Removes the elements that have, or are left with, neither content nor attributes.
  void remove_empty_elements();

  _xmlDoc* raw() const { return document_.get(); }
  _xmlDoc* release() { return document_.release(); }

 private:
  std::unique_ptr<_xmlDoc, void (*)(_xmlDoc*)> document_;
  XmlPrefixes prefixes_;
};

/// Visits the texts and attributes in and below an element. The key is the path to each, and the
/// name is its steps with "_" between them.
using XmlValueVisitor =
    std::function<void(std::string_view key, std::string_view name, const std::string* text)>;
void for_each_xml_value(XmlNode record, const XmlValueVisitor& visit);

}  // namespace decant::files
