#include "files/scratch_file.h"

#include <fcntl.h>

#include <algorithm>

#include "base/diagnostic.h"
#include "base/environment.h"

namespace decant::files {
namespace {

constexpr size_t kBufferBytes = size_t{256} << 10;

[[noreturn]] void fail() {
  const int number = errno;
  throw errno_error("cannot use a temporary file in " + temporary_folder(), number)
      .help("set TMPDIR to a folder that has room");
}

}  // namespace

ScratchFile::ScratchFile() {
  std::string name = temporary_folder() + "/decant-XXXXXX";
  file_ = Descriptor(::mkostemp(name.data(), O_CLOEXEC));
  if (!file_.is_open()) fail();
  ::unlink(name.c_str());
}

void ScratchFile::write(std::string_view bytes) {
  pending_.append(bytes);
  if (pending_.size() >= kBufferBytes) close();
}

void ScratchFile::close() {
  for (std::string_view rest = pending_.view(); !rest.empty();) {
    const ssize_t count = ::write(file_.number(), rest.data(), rest.size());
    if (count < 0 && errno != EINTR) fail();
    rest.remove_prefix(std::max<ssize_t>(count, 0));
  }
  written_ += pending_.size();
  pending_.clear();
}

void ScratchFile::read_at(uint64_t offset, char* into, size_t size) const {
  if (::pread(file_.number(), into, size, static_cast<off_t>(offset)) != static_cast<ssize_t>(size))
    fail();
}

void ScratchFile::copy_to(ByteSink& sink) const {
  std::string piece;
  for (uint64_t offset = 0; offset < written_; offset += piece.size()) {
    piece.resize(std::min<uint64_t>(kBufferBytes, written_ - offset));
    read_at(offset, piece.data(), piece.size());
    sink.write(piece);
  }
}

std::string ScratchFile::path() const { return message("/proc/self/fd/{}", file_.number()); }

}  // namespace decant::files
