#pragma once

#include <string>

namespace decant::sqoop {

/// The manual's tables of flags, in Markdown.
std::string flag_reference();

}  // namespace decant::sqoop
