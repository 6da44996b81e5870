#pragma once

#include "expr/program.h"
#include "values/schema.h"

namespace decant::expr {

/// Compiles a Java expression whose variables are the fields. Without `type`, the expression
/// decides. A result of another type is converted, or with Kettle's behaviour is its row's fault.
/// Without `fields`, only the rest is checked, and the program must not run.
/// Throws "bad_expression", "unknown_function" and "unknown_field".
Program compile_java(std::string_view text, const Schema* fields, std::optional<Type> type,
                     const Conventions& conventions);

}  // namespace decant::expr
