#pragma once

#include "options/field_options.h"

namespace decant {

struct ValidateOptions {
  struct Rule {
    std::string field;
    std::string name;
    bool required = false;
    bool only_null = false;
    bool only_digits = false;
    TypeOrNone type = TypeOrNone::None;
    bool check_type = false;
    Format format;
    Text min_length;
    Text max_length;
    Text min;
    Text max;
    std::vector<std::string> allowed;
    std::string allowed_step;
    std::string allowed_field;
    Text starts_with;
    Text ends_with;
    Text not_starts_with;
    Text not_ends_with;
    Text matches;
    Text not_matches;
    Text code;
    Text message;
  };

  std::vector<Rule> rules;
  bool all_faults = false;
  bool one_row = false;
  std::string separator = ", ";
};

void declare_validate(ValidateOptions& values, Options& options);

}  // namespace decant
