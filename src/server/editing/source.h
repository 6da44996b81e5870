#pragma once

#include "documents/document.h"

namespace decant::server {

/// A transformation, a job or a decant.yaml, as it was when the designer opened it.
class Source {
 public:
  /// Throws where the bytes are not XML or YAML.
  Source(std::string path, std::string bytes);

  const std::string& path() const { return path_; }
  Syntax syntax() const { return syntax_of(path_); }
  const std::string& bytes() const { return bytes_; }
  /// In UTF-8, without a byte order mark.
  const std::string& text() const { return text_; }
  const Node& tree() const { return tree_; }

  /// The bytes of another text, in this file's character set and with its byte order mark.
  std::string encode(const std::string& text) const;

 private:
  std::string path_;
  std::string bytes_;
  std::string mark_;
  std::string charset_ = "UTF-8";
  std::string text_;
  Node tree_;
};

bool is_project_file(const std::string& path);

/// The graph that a file at the path would give, if it held this UTF-8 text.
AnyDocument parse_document(const std::string& text, const std::string& path);

}  // namespace decant::server
