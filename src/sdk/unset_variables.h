#pragma once

#include <string>

#include "sdk/scope.h"

namespace decant {

/// Resolves a path or a statement, where a ${NAME} that stays as it is would reach the wrong file
/// or rows. That is an error, except with Kettle's behaviour, which goes on after a warning.
std::string resolve_every_variable(const Text& text, const Scope& scope);

}  // namespace decant
