#pragma once

#include <unicode/uniset.h>

#include <optional>
#include <string_view>

namespace decant::files {

/// The characters that Java's `\p{name}` stands for. `unicode` widens the POSIX classes.
std::optional<icu::UnicodeSet> java_property(std::string_view name, bool unicode);

/// The same for `\d`, `\s`, `\w`, `\h`, `\v` and their capitals.
std::optional<icu::UnicodeSet> java_shorthand(char32_t letter, bool unicode);

}  // namespace decant::files
