#pragma once

#include "sdk/scope.h"

namespace decant {

/// Resolves a path or pattern that chooses files to delete or move. Without a value,
/// "${DIR}/${DAY}" or "${PREFIX}.*" would reach other files than were meant, so a variable that is
/// unset or blank throws "unset_variable", with Kettle's behaviour too.
std::string resolve_guarded(const Text& text, const Scope& scope);

/// The note of an "unset_variable" error. It leaves out the password of a URL.
std::string where_it_stands(const Text& text);

}  // namespace decant
