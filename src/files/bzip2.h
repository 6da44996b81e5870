#pragma once

#include "files/byte_source.h"
#include "files/staging.h"

namespace decant::files {

/// Reads one stream after another. `path` names the bytes in errors.
std::unique_ptr<ByteSource> bzip2_from(std::unique_ptr<ByteSource> source, const std::string& path);
std::unique_ptr<ByteSink> bzip2_into(std::unique_ptr<ByteSink> sink);

}  // namespace decant::files
