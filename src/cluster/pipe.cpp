#include "cluster/pipe.h"

#include <unistd.h>

#include <cerrno>

namespace decant::cluster {
namespace {

bool read_all(int pipe, char* into, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = ::read(pipe, into + done, size - done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

}  // namespace

bool write_all(int pipe, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(pipe, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

std::optional<int64_t> read_number(int pipe) {
  int64_t number = 0;
  if (!read_all(pipe, reinterpret_cast<char*>(&number), sizeof(number))) return std::nullopt;
  return number;
}

std::optional<std::string> read_text(int pipe) {
  const std::optional<int64_t> size = read_number(pipe);
  // Java's arrays hold no more.
  if (!size || *size < 0 || *size > INT32_MAX) return std::nullopt;
  std::string text(*size, '\0');
  if (!read_all(pipe, text.data(), text.size())) return std::nullopt;
  return text;
}

}  // namespace decant::cluster
