#pragma once

#include "documents/document.h"
#include "graph/project.h"
#include "sdk/entry.h"

namespace decant {

/// What one file says, without connecting or running anything.
struct FileCheck {
  struct Caller {
    Call call;
    std::string entry;
    Location location;
  };

  std::string file;
  bool is_job = false;
  /// An error means that it cannot run. What depends on the machine, such as a variable that is not
  /// set or a Windows path, is a warning.
  std::vector<Diagnostic> problems;
  std::vector<Caller> calls;
  /// The names of the connections that it declares or uses, as they are written.
  std::vector<std::string> connections;

  /// What a hop carries, where that is known without a run.
  struct HopFields {
    std::string from;
    std::string to;
    SchemaPtr fields;
  };
  std::vector<HopFields> hops;

  bool runnable() const;
};

FileCheck check_file(const std::string& path, const graph::Project& project);
/// The same for a document that `open_document` gave, or that is not saved yet.
FileCheck check_document(const AnyDocument& document, const graph::Project& project);

}  // namespace decant
