#pragma once

#include "values/conversion.h"

namespace decant::files {

// Values as Java's `toString` gives them, which Kettle's "fast data dump" writes.

/// The field with the format that `print_as_java` needs its printer to have.
Field field_as_java_prints(const Field& field);
Column print_as_java(const Column& column, const TextPrinter& printer);

}  // namespace decant::files
