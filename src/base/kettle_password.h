#pragma once

#include <string>
#include <string_view>

namespace decant {

/// Undoes Kettle's "Encrypted 2be98afc..." disguise, and leaves any other text as it is.
/// Either way the result is remembered as a secret.
std::string reveal_password(std::string_view stored);

}  // namespace decant
