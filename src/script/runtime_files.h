#pragma once

#include <string_view>

namespace decant::script {

/// The text of runtime/NAME.js, which the build embeds. Empty when there is no such file.
std::string_view runtime_file(std::string_view name);

}  // namespace decant::script
