#pragma once

#include "options/options.h"

namespace decant {

/// A text that Kettle keeps beside a flag, and which is empty while the flag is off. In YAML,
/// giving it is enough.
CustomOption switched_text(std::string& text, std::string_view flag_tag, std::string_view text_tag);

}  // namespace decant
