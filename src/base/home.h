#pragma once

#include <optional>
#include <string>

namespace decant {

/// Where decant keeps its own things: $DECANT_HOME, or else under the XDG state folder. The path is
/// absolute, and may not exist yet.
std::optional<std::string> home_folder();

}  // namespace decant
