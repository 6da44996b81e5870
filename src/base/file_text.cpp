#include "base/file_text.h"

#include <cerrno>
#include <cstdio>
#include <memory>

#include "base/diagnostic.h"

namespace decant {

std::string read_whole_file(const std::string& path) {
  constexpr size_t kLargest = size_t{256} << 20;
  const auto close = [](FILE* file) { std::fclose(file); };
  const std::unique_ptr<FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"));
  if (!file) throw errno_error("cannot open " + path, errno);
  std::string text;
  std::string block(size_t{1} << 16, '\0');
  while (const size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    text.append(block, 0, size);
    if (text.size() > kLargest) throw Error("limit", "{} is larger than 256 MB", path);
  }
  if (std::ferror(file.get()) != 0) throw errno_error("cannot read " + path, errno);
  return text;
}

}  // namespace decant
