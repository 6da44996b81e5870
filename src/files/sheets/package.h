#pragma once

#include <memory>
#include <string>
#include <vector>

#include "files/byte_source.h"
#include "files/zip_reader.h"

namespace decant::files {

/// The attributes of an XML element, found without their prefixes.
class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}
  /// Empty when there is none.
  std::string_view operator[](std::string_view name) const;

 private:
  const char** pairs_;
};

/// Hears of the elements of a part, which are named without their prefixes.
class PartReader {
 public:
  virtual ~PartReader() = default;
  virtual void start(std::string_view name, XmlAttributes attributes) = 0;
  virtual void end(std::string_view /*name*/) {}
  /// Text is appended here while this is set.
  std::string* text = nullptr;
  /// Set it to leave the rest unread.
  bool is_done = false;
};

/// The zip archive of an xlsx or ods file. Parts are found in any letter case, and one that expands
/// beyond all real use is refused.
class Package {
 public:
  explicit Package(const std::string& path);

  std::vector<std::string> names() const;
  bool has(const std::string& name) const;
  std::unique_ptr<ByteSource> open(const std::string& name) const;
  std::string whole(const std::string& name) const;
  /// Streams a part. It refuses a DTD, so no entity is ever loaded or expanded.
  void read_xml(const std::string& name, PartReader& reader) const;

  struct Relation {
    std::string id;
    /// The last word of its type, such as "worksheet".
    std::string kind;
    std::string part;
  };
  /// Of a part, or with an empty name, of the package.
  std::vector<Relation> relations(const std::string& name) const;

 private:
  ZipHandle archive_;
};

/// "xl/_rels/workbook.xml.rels" for "xl/workbook.xml".
std::string relations_part(const std::string& name);
/// Empty when there is none of that kind.
std::string related_part(const std::vector<Package::Relation>& relations, std::string_view kind);
std::string_view without_prefix(std::string_view name);

}  // namespace decant::files
