#pragma once

#include <string_view>

#include "base/properties.h"

namespace decant::files {

/// Each key once, in its first place and with its last value.
Properties without_repeats(const Properties& properties);
/// The order in which Java 8 gives keys that were put into its Properties in this one.
Properties in_java_order(const Properties& distinct);

/// As Java's `Properties.store` writes them, which is ASCII.
std::string property_line(std::string_view key, std::string_view value);
std::string property_comment(std::string_view text, std::string_view line_end);

struct IniSection {
  /// "?" for the keys before the first section.
  std::string name;
  Properties properties;
};

/// A Windows INI file, in which a backslash is an ordinary character. Errors have a line.
std::vector<IniSection> parse_ini(std::string_view text);

}  // namespace decant::files
