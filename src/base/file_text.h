#pragma once

#include <string>

namespace decant {

/// All the bytes of a pipeline or settings file. Throws for one of more than 256 MB.
std::string read_whole_file(const std::string& path);

/// The same as UTF-8 without a byte order mark. Throws for bytes that are not in the character set.
std::string read_text_file(const std::string& path, const std::string& charset);
/// That text, for bytes that were read already.
std::string text_of_file(const std::string& bytes, const std::string& path,
                         const std::string& charset);

}  // namespace decant
