#pragma once

#include "db/address.h"

namespace decant::db {

/// Whether a name must be quoted because it is a keyword, in any letter case.
bool is_reserved(std::string_view word, Product product);

}  // namespace decant::db
