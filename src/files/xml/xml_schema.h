#pragma once

#include <optional>

#include "base/diagnostic.h"
#include "files/xml/xml_document.h"

struct _xmlSchema;

namespace decant::files {

/// An XML Schema 1.0. It may include and import other files, and nothing from the network.
class XmlSchema {
 public:
  /// Throws for a schema that cannot be read or used.
  explicit XmlSchema(const std::string& path);

  /// The first thing that is wrong with a document. The schemas that it names are not read.
  std::optional<Error> fault_in(const XmlDocument& document) const;

 private:
  std::shared_ptr<_xmlSchema> schema_;
};

}  // namespace decant::files
