#pragma once

#include <memory>
#include <string_view>

namespace decant::files {

/// A regular expression in Java's syntax, over UTF-8. Copies are cheap, and any thread may use it.
class Regex {
 public:
  /// Throws "bad_pattern".
  explicit Regex(std::string_view pattern);

  /// Whether the whole text matches, as Java's `matches` does.
  bool matches(std::string_view text) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace decant::files
