#pragma once

#include "files/file_system.h"
#include "files/staging.h"

namespace decant::files {

/// The files of a local archive in its order, each with its path inside.
std::vector<FileInfo> zip_entries(const std::string& archive);
std::unique_ptr<ByteSource> open_zip_entry(const std::string& archive, const std::string& entry);

/// Makes an archive of one file, as its bytes arrive.
std::unique_ptr<ByteSink> zip_into(std::unique_ptr<ByteSink> archive, std::string entry);

}  // namespace decant::files
