#pragma once

#include <string>
#include <vector>

#include "sdk/result.h"

// The rows of a result as texts, for entries that take their paths or tables from them.

namespace decant {

using TextRows = std::vector<std::vector<std::string>>;

/// The first values of each row. What a row lacks is empty.
TextRows first_texts(const Result& result, size_t width, const Conventions& conventions);
/// The same by name. An empty name gives empty texts.
TextRows named_texts(const Result& result, const std::vector<std::string>& fields,
                     const Conventions& conventions);

}  // namespace decant
