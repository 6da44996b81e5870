#pragma once

#include <array>

#include "values/comparison.h"
#include "values/conversion.h"

namespace decant {

/// The key of a number that an option gives for a field, written plainly or in the field's format.
inline std::string number_key(const std::string& text, const Field& field,
                              const KeyEncoder& encoder, const Conventions& conventions) {
  ColumnBuilder number(field.type);
  if (!TextParser({.type = field.type}, conventions).append(text, number))
    number.append(TextParser(field, conventions).parse(text));
  return std::string(encoder.encode(std::array{number.finish()}, 1).text(0));
}

}  // namespace decant
