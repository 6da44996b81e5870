#pragma once

#include "base/diagnostic.h"
#include "files/regex.h"

namespace decant::files {

/// A Java pattern as PCRE2 must spell it to match the same texts, with no flag left to set. The two
/// differ in letter case, word boundaries, line ends, named properties and nested classes.
/// Throws "bad_pattern".
std::string to_pcre2_syntax(std::string_view pattern, const RegexFlags& flags);

Error not_a_regex(std::string_view pattern, std::string_view why);

}  // namespace decant::files
