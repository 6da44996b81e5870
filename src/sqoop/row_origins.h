#pragma once

#include <mutex>
#include <vector>

#include "base/diagnostic.h"

namespace decant::sqoop {

/// Where each row of an export came from, to name one that is refused later on. A file without
/// lines gives its record's number for one. Any thread may use it.
class RowOrigins {
 public:
  /// The rows from this one on, counted from 0, are on successive lines from `place`.
  void add(uint64_t row, const Location& place);
  Location of(uint64_t row) const;

 private:
  struct Run {
    uint64_t row;
    size_t file;
    int64_t line;
  };

  mutable std::mutex mutex_;
  std::vector<std::string> files_;
  std::vector<Run> runs_;
};

}  // namespace decant::sqoop
