#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "base/diagnostic.h"

namespace decant::files {

static_assert(std::endian::native == std::endian::little);

/// The part of a binary record at an offset. Throws "bad_file" where the record is too short.
inline std::string_view bytes_at(std::string_view bytes, size_t offset, size_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw Error("bad_file", "the file is damaged or cut short");
  }
  return bytes.substr(offset, size);
}

template <typename T>
T number_at(std::string_view bytes, size_t offset) {
  T number;
  std::memcpy(&number, bytes_at(bytes, offset, sizeof(T)).data(), sizeof(T));
  return number;
}

template <typename T>
void set_number_at(std::string& bytes, size_t offset, std::type_identity_t<T> number) {
  bytes_at(bytes, offset, sizeof(T));
  std::memcpy(bytes.data() + offset, &number, sizeof(T));
}

/// Builds a binary record.
class Packer {
 public:
  /// `width` is in bytes, and at most 8.
  Packer& add(int width, uint64_t number) {
    bytes_.append(reinterpret_cast<const char*>(&number), width);
    return *this;
  }
  Packer& add(std::string_view bytes) {
    bytes_ += bytes;
    return *this;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace decant::files
