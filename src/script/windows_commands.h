#pragma once

#include <string_view>

namespace decant::script {

// These throw "unsupported_windows_command" for what only Windows can run. A shell here would
// skip such a line, or make a folder named "C:\data", and report success.

/// Looks at the name of a program or script file.
void refuse_windows_program(std::string_view path);
/// Looks for cmd.exe's commands and paths, unless the script names its interpreter with "#!".
void refuse_windows_script(std::string_view script);

}  // namespace decant::script
