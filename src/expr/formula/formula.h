#pragma once

#include "expr/program.h"
#include "values/schema.h"

namespace decant::expr {

/// Compiles OpenFormula, as LibFormula evaluates it for Kettle. Results are converted to `type`;
/// without one, the formula decides. Without `fields`, only the rest is checked, and the program
/// must not run. Throws "bad_formula", "unknown_function" and "unknown_field".
Program compile_formula(std::string_view text, const Schema* fields, std::optional<Type> type,
                        const Conventions& conventions);

}  // namespace decant::expr
