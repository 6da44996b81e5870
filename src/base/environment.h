#pragma once

#include <string>

namespace decant {

/// Empty when the variable is not set.
std::string environment_value(const std::string& name);

/// $TMPDIR, or else /tmp.
std::string temporary_folder();

std::string host_name();

/// Of the user who runs this process; empty if there is none.
std::string login_name();

}  // namespace decant
