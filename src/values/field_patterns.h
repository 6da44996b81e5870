#pragma once

#include <string>

#include "values/date_pattern.h"
#include "values/field.h"
#include "values/number_pattern.h"

namespace decant {

// How a field's settings and the conventions become patterns.

/// The mask that a field prints by. Empty where it has none and the conventions are not Kettle's.
std::string printing_mask(const Field& field, const Conventions& conventions);
/// The mask that text is read by as a value of the field's type, or empty likewise.
std::string parsing_mask(const Field& field, const Conventions& conventions);

NumberSymbols number_symbols(const Format& format, const Conventions& conventions);
DateSettings date_settings(const Field& field, const Conventions& conventions);
const std::string& charset_of(const Format& format, const Conventions& conventions);

}  // namespace decant
