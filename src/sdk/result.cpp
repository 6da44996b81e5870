#include "sdk/result.h"

#include <unordered_set>

namespace decant {

uint64_t Result::row_count() const {
  uint64_t count = 0;
  for (const Batch& batch : rows) count += batch.rows();
  return count;
}

void Result::add_files(const std::vector<std::string>& paths) {
  files.insert(files.end(), paths.begin(), paths.end());
  std::unordered_set<std::string> seen;
  std::erase_if(files, [&](const std::string& path) { return !seen.insert(path).second; });
}

}  // namespace decant
