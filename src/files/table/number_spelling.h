#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace decant::files {

/// How a number is written. Only a text that can be nothing else counts as one, so not "007",
/// "+49", "1." or ".5".
struct NumberSpelling {
  size_t whole_digits = 0;
  size_t scale = 0;
  /// Its thousands are set apart, as in "1,234.5" or "1 234,5".
  bool grouped = false;
  bool has_exponent = false;

  /// `point` is '.' or ','.
  static std::optional<NumberSpelling> of(std::string_view text, char point);
};

/// A number that has a spelling, without its grouping and with '.' for its point.
std::string plain_number(std::string_view text, char point);

}  // namespace decant::files
