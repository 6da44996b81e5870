#pragma once

#include "expr/formula/function.h"

namespace decant::expr::formula {

/// Compiles a formula. `field` compiles a name in square brackets. The rules must outlive the term.
Term parse(std::string_view text, const Rules& rules,
           const std::function<Term(const std::string&)>& field);

}  // namespace decant::expr::formula
