#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "sqoop/flags.h"

namespace decant::sqoop {

using Words = std::vector<std::string>;

/// The words with each `--options-file FILE` replaced by the file's own.
Words expand_options_files(const Words& words);

/// `TOOL [generic options] [flags] [-- extras]`. Flags go by their long names, without dashes.
struct CommandLine {
  using Values = std::map<std::string, std::string, std::less<>>;

  std::string tool;
  /// Hadoop's settings, from -D, -fs and -conf.
  Values properties;
  /// A switch has the empty text.
  Values flags;
  /// All that follows the first lone `--`.
  Words extras;

  /// From words whose options files are expanded. Throws "usage" for an unknown tool or word, and
  /// "unsupported_option" for a flag that is refused.
  static CommandLine parse(const Words& words);
  /// What `parse` would make this of again. They include any --password.
  Words words() const;
  /// With more flags, settings and extras laid over it, as `job --exec JOB -- WORDS` does. A flag
  /// also displaces those that it rules out, as --warehouse-dir does --target-dir.
  CommandLine overridden(const Words& overrides) const;

  bool has(std::string_view flag) const { return flags.contains(flag); }
  std::optional<std::string> value(std::string_view flag) const;
  /// Empty if the flag is not given.
  std::string text(std::string_view flag) const { return value(flag).value_or(""); }
  /// Throws "usage" if the flag is not given.
  std::string required(std::string_view flag) const;
  /// Throws "usage" for anything but a whole number.
  std::optional<int64_t> number(std::string_view flag) const;
  /// Throws "usage" if both are given.
  void refuse_together(std::string_view first, std::string_view second) const;
};

Error usage_error(std::string_view text);

}  // namespace decant::sqoop
