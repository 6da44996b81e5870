#pragma once

#include "base/text.h"

namespace decant {

/// The text with "\n" for each "\r\n" and each lone "\r".
inline std::string with_line_feeds(std::string_view text) {
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

}  // namespace decant
