#pragma once

#include <utility>

#include "graph/transformation.h"

namespace decant {

/// A part of an error hop's settings, by its Kettle tag and its YAML key.
struct ErrorSetting {
  const char* tag;
  const char* key;
  Text graph::ErrorHandling::* member;
};

inline constexpr ErrorSetting kErrorSettings[] = {
    {"nr_valuename", "count_field", &graph::ErrorHandling::count_field},
    {"descriptions_valuename", "description_field", &graph::ErrorHandling::description_field},
    {"fields_valuename", "fields_field", &graph::ErrorHandling::fields_field},
    {"codes_valuename", "codes_field", &graph::ErrorHandling::codes_field},
    {"max_errors", "max_errors", &graph::ErrorHandling::max_errors},
    {"max_pct_errors", "max_percent", &graph::ErrorHandling::max_percent},
    {"min_pct_rows", "min_rows", &graph::ErrorHandling::min_rows},
};

}  // namespace decant
