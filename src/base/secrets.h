#pragma once

#include <string>
#include <string_view>

namespace decant {

/// Keeps a password out of every later log line, error and report of this process.
///
/// This is the second line of defence: no message should be built from a password. One of fewer
/// than four bytes is not searched for, since it would match ordinary words.
void remember_secret(std::string_view secret);

/// The text with each remembered secret replaced by "***".
std::string without_secrets(std::string_view text);

/// Whether a variable or an option of this name holds a secret, as DB_PASSWORD does.
bool names_a_secret(std::string_view name);

}  // namespace decant
