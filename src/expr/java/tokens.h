#pragma once

#include "expr/java/datum.h"

namespace decant::expr::java {

struct Token {
  enum class Sort { Name, Symbol, Literal, End };

  Sort sort = Sort::End;
  /// As it is written.
  std::string_view text;
  Datum value;
};

/// The last one is an End. Throws "bad_expression".
std::vector<Token> tokens_of(std::string_view source);

}  // namespace decant::expr::java
