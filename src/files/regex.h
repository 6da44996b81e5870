#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace decant::files {

/// The flags of Java's Pattern.
struct RegexFlags {
  bool literal = false;
  /// Of ASCII letters only, unless one of the next two is set.
  bool ignore_case = false;
  bool unicode_case = false;
  bool unicode_classes = false;
  bool comments = false;
  bool dot_all = false;
  bool multiline = false;
  bool unix_lines = false;
};

/// A regular expression in Java's syntax, over UTF-8. Copies are cheap, and any thread may use it.
/// A search that backtracks without end throws "bad_pattern".
class Regex {
 public:
  /// Views into the text: the whole match, then each group, or nothing where it took no part.
  using Groups = std::vector<std::optional<std::string_view>>;
  enum class Replace { First, All };

  /// Throws "bad_pattern".
  explicit Regex(std::string_view pattern, const RegexFlags& flags = {});

  /// Without the whole match.
  size_t group_count() const;

  /// Whether the whole text matches, as Java's `matches` does.
  bool matches(std::string_view text) const;
  bool matches(std::string_view text, Groups& groups) const;
  /// Whether some part matches that starts at the byte `from` or later.
  bool find(std::string_view text, size_t from, Groups& groups) const;

  /// Java's `replaceAll` and `replaceFirst`: $1 and ${name} stand for groups, and a backslash
  /// quotes. As in Java, a faulty replacement throws ("bad_replacement") only once something
  /// matches.
  void replace(std::string_view text, std::string_view replacement, Bytes& out,
               Replace which = Replace::All) const;
  std::string replace(std::string_view text, std::string_view replacement,
                      Replace which = Replace::All) const;
  /// A replacement that stands for this very text.
  static std::string quote_replacement(std::string_view text);

  /// Java's `split`: at most `limit` parts if that is positive, and with 0 no empty ones last.
  std::vector<std::string_view> split(std::string_view text, int limit = 0) const;

 private:
  class Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace decant::files
