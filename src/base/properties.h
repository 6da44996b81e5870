#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace decant {

using Properties = std::vector<std::pair<std::string, std::string>>;

/// The text of a Java properties file, in its order. Errors have a line and no file.
Properties parse_properties(std::string_view text);
/// A Java properties file, in its order. `charset` is that of its bytes.
Properties read_properties(const std::string& path, const std::string& charset);

}  // namespace decant
