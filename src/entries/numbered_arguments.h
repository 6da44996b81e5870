#pragma once

#include "options/options.h"

namespace decant {

/// An entry's arguments. Kettle numbers their tags, and stops at the first that is empty.
CustomOption numbered_arguments(std::vector<std::string>& arguments, std::string json_schema);

}  // namespace decant
