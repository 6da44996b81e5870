#pragma once

#include <string>
#include <string_view>

namespace decant {

/// Writes each byte as %XX, but for ASCII letters, digits and those that are `kept`.
std::string percent_encoded(std::string_view text, std::string_view kept = "-._~");

/// A name or value as an HTML form sends it, and as Java's URLEncoder does: a space becomes "+".
std::string form_encoded(std::string_view text);

/// A "%" that two hexadecimal digits do not follow stays as it is.
std::string percent_decoded(std::string_view text, bool plus_is_space = false);

}  // namespace decant
