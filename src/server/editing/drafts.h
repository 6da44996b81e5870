#pragma once

#include <string>

#include "base/node.h"

// Edits that are not saved yet, kept in decant's own state folder so that they outlive the tab and
// the server.

namespace decant::server {

struct Draft {
  /// The bytes that the drawing's origins refer to.
  std::string base;
  /// The revision that the file is expected to have.
  std::string revision;
  Node drawing;
};

/// Returns its name, which differs for different edits. A file may have several drafts.
std::string keep_draft(const std::string& path, const Draft& draft);
/// The name of the file's newest draft. Empty when it has none.
std::string newest_draft(const std::string& path);
Draft read_draft(const std::string& name);
/// One that is gone, and the empty name, are no error.
void drop_draft(const std::string& name);

/// A short text that differs for different bytes.
std::string revision_of(std::string_view bytes);

}  // namespace decant::server
