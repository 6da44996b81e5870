#pragma once

#include <functional>
#include <string_view>

#include "files/byte_source.h"

namespace decant::files {

struct XmlEvent {
  /// Under the numbers of Java's StAX.
  enum class Kind {
    StartElement = 1,
    EndElement = 2,
    Characters = 4,
    StartDocument = 7,
    EndDocument = 8,
    Attribute = 10,
    Cdata = 12,
    Namespace = 13,
  };

  Kind kind;
  /// Where it starts, from 1. An element's attributes and namespaces start where it does.
  int64_t line = 1;
  int64_t column = 1;
  std::string_view prefix;
  /// Of a namespace, this is its prefix.
  std::string_view name;
  std::string_view value;
};

/// Reads UTF-8 text with one event in memory at a time. Comments and instructions are left out. No
/// external entity or DTD is read: a reference to one is an error. Errors have a line and no file.
void read_xml_events(ByteSource& text, const std::function<void(const XmlEvent&)>& visit);

}  // namespace decant::files
