#pragma once

#include <string>

#include "base/node.h"

namespace decant {

/// The root element of an XML file, in the character set that it declares. Attributes, comments and
/// document types are dropped, and no entity is ever fetched. Throws "bad_xml" with the line.
Node read_xml(const std::string& path);

/// The same for UTF-8 text that came from the file at `path`.
Node parse_xml(const std::string& text, const std::string& path);

/// An XML document in UTF-8.
std::string write_xml(const Node& root);

}  // namespace decant
