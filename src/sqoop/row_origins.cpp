#include "sqoop/row_origins.h"

#include <algorithm>

namespace decant::sqoop {

void RowOrigins::add(uint64_t row, const Location& place) {
  const std::scoped_lock lock(mutex_);
  if (files_.empty() || files_.back() != place.file) files_.push_back(place.file);
  runs_.push_back({row, files_.size() - 1, place.line});
}

Location RowOrigins::of(uint64_t row) const {
  const std::scoped_lock lock(mutex_);
  const auto after = std::ranges::upper_bound(runs_, row, {}, &Run::row);
  if (after == runs_.begin()) return {};
  const Run& run = *std::prev(after);
  return {files_[run.file], run.line + static_cast<int64_t>(row - run.row)};
}

}  // namespace decant::sqoop
