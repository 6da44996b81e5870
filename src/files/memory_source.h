#pragma once

#include "files/byte_source.h"

namespace decant::files {

/// Bytes that are in memory already. They must outlive it.
class MemorySource : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : unread_(bytes) {}

  size_t read(char* into, size_t size) override {
    const size_t count = unread_.copy(into, size);
    unread_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view unread_;
};

}  // namespace decant::files
