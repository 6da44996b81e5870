#include "sdk/result.h"

#include <unordered_set>

namespace decant {

void Result::add_files(const std::vector<std::string>& paths) {
  files.insert(files.end(), paths.begin(), paths.end());
  std::unordered_set<std::string> seen;
  std::erase_if(files, [&](const std::string& path) { return !seen.insert(path).second; });
}

}  // namespace decant
