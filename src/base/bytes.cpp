#include "base/bytes.h"

#include <algorithm>
#include <new>

namespace decant {

void Bytes::grow(size_t count) {
  const size_t capacity = std::max({size_ + count, capacity_ * 2, size_t{64}});
  void* grown = std::realloc(data_, capacity);
  if (grown == nullptr) throw std::bad_alloc();
  data_ = static_cast<char*>(grown);
  capacity_ = capacity;
}

void Bytes::shrink() {
  constexpr size_t kWorthReturning = 1024;
  if (capacity_ - size_ < std::max(kWorthReturning, size_ / 8)) return;
  if (void* shrunk = std::realloc(data_, size_ + 1)) {
    data_ = static_cast<char*>(shrunk);
    capacity_ = size_ + 1;
  }
}

}  // namespace decant
