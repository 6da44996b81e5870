#pragma once

#include <string>

namespace decant {

/// All the bytes of a pipeline or settings file. Throws for one of more than 256 MB.
std::string read_whole_file(const std::string& path);

}  // namespace decant
