#pragma once

#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

namespace decant {

/// A growing block of bytes for hot loops. Unlike std::string it never fills what it reserves.
class Bytes {
 public:
  Bytes() = default;
  Bytes(Bytes&& other) noexcept { swap(other); }
  Bytes& operator=(Bytes&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Bytes() { std::free(data_); }

  char* data() { return data_; }
  const char* data() const { return data_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data_, size_}; }

  /// Room for `count` more bytes, at the end. Write there, then call `advance`.
  char* room(size_t count) {
    if (capacity_ - size_ < count || data_ == nullptr) grow(count);
    return data_ + size_;
  }
  void advance(size_t count) { size_ += count; }
  void truncate(size_t size) { size_ = size; }
  void clear() { size_ = 0; }
  /// Gives back what was reserved and not used.
  void shrink();

  void append(char byte) {
    *room(1) = byte;
    ++size_;
  }
  void append(std::string_view text) {
    if (!text.empty()) std::memcpy(room(text.size()), text.data(), text.size());
    size_ += text.size();
  }
  /// The bytes of a number or a plain struct, in this machine's order.
  template <typename T>
  void append_raw(const T& value) {
    std::memcpy(room(sizeof(T)), &value, sizeof(T));
    size_ += sizeof(T);
  }

 private:
  void grow(size_t count);
  void swap(Bytes& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace decant
