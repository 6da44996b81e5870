#pragma once

#include "base/diagnostic.h"
#include "values/column.h"

namespace decant {

/// For an Integer that goes into a field of Numbers, which beyond 2^53 holds only some of them.
inline void require_exact_number(int64_t integer, const std::string& field, std::string_view help) {
  constexpr double kPastIntegers = 0x1p63;
  const auto number = static_cast<double>(integer);
  if (number < kPastIntegers && static_cast<int64_t>(number) == integer) return;
  throw Error("bad_value", "{} would be rounded in a field that also gets Numbers", integer)
      .field(field)
      .help(std::string(help));
}

inline void require_exact_numbers(const Column& integers, const std::string& field) {
  for (size_t row = 0; row < integers.size(); ++row) {
    if (integers.is_null(row)) continue;
    require_exact_number(integers.integer(row), field,
                         "make it a decimal first, with a select step");
  }
}

}  // namespace decant
