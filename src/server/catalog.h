#pragma once

#include "server/json.h"

namespace decant::server {

/// Every step and entry type with its declared options, from which the page makes its forms.
Json catalog();

}  // namespace decant::server
