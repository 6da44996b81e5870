#include "sdk/result.h"

#include <unordered_set>

namespace decant {

uint64_t Result::row_count() const {
  uint64_t count = 0;
  for (const Batch& batch : rows) count += batch.rows();
  return count;
}

void Result::add_files(const std::vector<ResultFile>& more) {
  files.insert(files.end(), more.begin(), more.end());
  std::unordered_set<std::string> seen;
  std::erase_if(files, [&](const ResultFile& file) { return !seen.insert(file.path).second; });
}

}  // namespace decant
