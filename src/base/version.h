#pragma once

#include <string_view>

namespace decant {

/// This build's version, such as "0.1.0".
std::string_view version();

/// The Kettle that decant behaves as, for files that ask.
constexpr std::string_view kKettleVersion = "9.0.0.0-423";

}  // namespace decant
