#pragma once

#include "values/column.h"

namespace decant::server {

/// The options with which a text file's field reads a column.
struct FieldGuess {
  /// As YAML spells it.
  std::string type = "string";
  std::string format;
  std::string decimal;
  std::string grouping;
  /// Why it stays a string though it looks like more.
  std::string doubt;
};

/// By the rules of `decant copy`, and with the one common date pattern that fits every value.
FieldGuess guess_field(const Column& texts, bool has_semicolons, const Conventions& conventions);

}  // namespace decant::server
