#pragma once

#include <cstddef>

#include "base/bytes.h"

namespace decant::files {

/// Gives the bytes of a file, in order. Errors name the file.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  /// Reads at least one byte and at most `size`, or returns 0 at the end.
  virtual size_t read(char* into, size_t size) = 0;

  /// Appends `size` bytes, or fewer at the end, and returns how many.
  size_t append_to(Bytes& bytes, size_t size) {
    char* into = bytes.room(size);
    size_t total = 0;
    while (total < size) {
      const size_t count = read(into + total, size - total);
      if (count == 0) break;
      total += count;
    }
    bytes.advance(total);
    return total;
  }
};

}  // namespace decant::files
