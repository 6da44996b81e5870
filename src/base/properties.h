#pragma once

#include <string>
#include <utility>
#include <vector>

namespace decant {

using Properties = std::vector<std::pair<std::string, std::string>>;

/// A Java properties file, in its order. `charset` is that of its bytes.
Properties read_properties(const std::string& path, const std::string& charset);

}  // namespace decant
