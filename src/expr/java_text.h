#pragma once

#include <functional>

#include "values/column.h"

namespace decant::expr {

/// Turns a column into a String column that is NULL where it was.
using ToText = std::function<Column(const Column&)>;

// Where Kettle wants text from a field of any type, it often passes the field's mask by. Without
// Kettle's conventions both of these print as the field does.

/// Kettle's `getCompatibleString`, which conditions use.
ToText compatible_text(const Field& field, const Conventions& conventions);
/// Java's `toString`, which the Calculator's text functions use. It does not trim or pad.
ToText object_text(const Field& field, const Conventions& conventions);

}  // namespace decant::expr
