#pragma once

#include <optional>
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

void keep_draft(const std::string& path, const Draft& draft);
std::optional<Draft> find_draft(const std::string& path);
bool has_draft(const std::string& path);
void drop_draft(const std::string& path);

/// A short text that differs for different bytes.
std::string revision_of(std::string_view bytes);

}  // namespace decant::server
