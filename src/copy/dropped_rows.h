#pragma once

#include <cstdint>

namespace decant::copy {

/// What a TableWriter is too, if its table may pass over a row without an error.
class DropsRows {
 public:
  virtual ~DropsRows() = default;
  /// After the commit, how many of the written rows the table's own rules kept out.
  virtual uint64_t rows_dropped() const = 0;
};

}  // namespace decant::copy
