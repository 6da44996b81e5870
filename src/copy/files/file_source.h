#pragma once

#include "copy/endpoint.h"

namespace decant::copy {

/// Throws for a path that is not local, or is a file of no known format.
void check_folder_or_file(const std::string& path);

/// Reads what a target writes: no loose files of a folder, and a single file under any name.
std::unique_ptr<Source> source_of_target(const std::string& path, const EndpointSettings& settings);

}  // namespace decant::copy
