#pragma once

#include "copy/spec.h"

// The words for a spec's settings, which the command line and YAML share.
// Each `parse_` throws "bad_option" with what it takes.

namespace decant::copy {

Mode parse_mode(std::string_view word);
FileFormat parse_file_format(std::string_view word);
IfEmptied parse_if_emptied(std::string_view word);
int parse_parallel(std::string_view text);
int parse_line_count(std::string_view text);
/// Knows "tab" and `\t`, which are easier to type than a tab.
std::string parse_separator(std::string_view text);

/// Empty for Unset.
std::string word_for(Mode mode);
std::string word_for(FileFormat format);
std::string word_for(IfEmptied choice);

/// The names between commas, without blanks around them.
std::vector<std::string> names_in(std::string_view list);

}  // namespace decant::copy
