#include "files/local_streams.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/interruption.h"
#include "files/local_volume.h"
#include "files/paths.h"

namespace decant::files::local {
namespace {

constexpr off_t kWritebackBytes = off_t{4} << 20;

/// Waits a moment for the other end of a pipe, unless the run was stopped. Returns whether
/// it is ready.
bool await(int descriptor, short events) {
  constexpr int kMillis = 100;
  pollfd watched{descriptor, events, 0};
  if (::poll(&watched, 1, kMillis) > 0) return true;
  throw_if_thread_stopped();
  return false;
}

class FileSource : public ByteSource {
 public:
  FileSource(Descriptor file, int64_t length, Blame blame)
      : file_(std::move(file)), left_(length), blame_(std::move(blame)) {}

  size_t read(char* into, size_t size) override {
    while (true) {
      const ssize_t count = ::read(file_.number(), into, std::min(size, left_));
      if (count >= 0) {
        left_ -= count;
        return count;
      }
      if (errno == EAGAIN) {
        await(file_.number(), POLLIN);
      } else if (errno != EINTR) {
        fail(blame_);
      }
    }
  }

 private:
  Descriptor file_;
  size_t left_;
  Blame blame_;
};

/// Has the kernel start on the disk early, so that the final fsync has little left to wait for.
class FileSink : public ByteSink {
 public:
  FileSink(Descriptor file, Blame blame) : file_(std::move(file)), blame_(std::move(blame)) {}

  void write(std::string_view bytes) override {
    write_all(file_, bytes, blame_);
    waiting_ += static_cast<off_t>(bytes.size());
    if (waiting_ < kWritebackBytes) return;
    const off_t end = ::lseek(file_.number(), 0, SEEK_CUR);
    ::sync_file_range(file_.number(), end - waiting_, waiting_, SYNC_FILE_RANGE_WRITE);
    waiting_ = 0;
  }

  void close() override {
    if (file_.is_open() && ::close(file_.release()) != 0) fail(blame_);
  }

 private:
  Descriptor file_;
  Blame blame_;
  off_t waiting_ = 0;
};

class FileLedger : public Ledger {
 public:
  explicit FileLedger(const std::string& path)
      : blame_(Blame::writing(path)),
        file_(open_file(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND, blame_)) {}

  void add(std::string_view text) override { write_all(file_, text, blame_); }
  void flush() override {}
  void sync() override {
    if (::fsync(file_.number()) != 0) fail(blame_);
    local_volume().sync_folder(parent_of(blame_.file));
  }

 private:
  Blame blame_;
  Descriptor file_;
};

}  // namespace

void fail(const Blame& blame, int number) {
  throw errno_error(blame.what, number).at({blame.file});
}

Descriptor open_file(const std::string& path, int flags, const Blame& blame) {
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!file.is_open()) fail(blame);
  return file;
}

Descriptor open_stream(const std::string& path, int mode, const Blame& blame) {
  struct stat facts{};
  if (::stat(path.c_str(), &facts) != 0 || !S_ISFIFO(facts.st_mode))
    return open_file(path, mode, blame);
  while (true) {
    Descriptor pipe(::open(path.c_str(), mode | O_NONBLOCK | O_CLOEXEC));
    if (pipe.is_open()) {
      // Until it has a writer, it would seem to have ended.
      while (mode == O_RDONLY && !await(pipe.number(), POLLIN)) continue;
      return pipe;
    }
    if (errno != ENXIO) fail(blame);
    await(-1, 0);
  }
}

Descriptor copy_of_own(int number, const Blame& blame) {
  // Opened anew, since whoever shares the descriptor expects it to go on blocking.
  if (struct stat facts{}; ::fstat(number, &facts) == 0 && S_ISFIFO(facts.st_mode) &&
                           (::fcntl(number, F_GETFL) & O_ACCMODE) != O_RDONLY) {
    const std::string path = message("/proc/self/fd/{}", number);
    Descriptor pipe(::open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
    if (pipe.is_open()) return pipe;
  }
  Descriptor copy(::fcntl(number, F_DUPFD_CLOEXEC, 0));
  if (!copy.is_open()) fail(blame);
  return copy;
}

void write_all(const Descriptor& file, std::string_view bytes, const Blame& blame) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.number(), bytes.data(), bytes.size());
    if (written < 0 && errno == EAGAIN) {
      await(file.number(), POLLOUT);
    } else if (written < 0 && errno != EINTR) {
      fail(blame);
    }
    if (written > 0) bytes.remove_prefix(written);
  }
}

std::unique_ptr<ByteSource> source_of(Descriptor file, int64_t length, Blame blame) {
  return std::make_unique<FileSource>(std::move(file), length, std::move(blame));
}

std::unique_ptr<ByteSink> sink_of(Descriptor file, Blame blame) {
  return std::make_unique<FileSink>(std::move(file), std::move(blame));
}

std::unique_ptr<Ledger> start_ledger(const std::string& path) {
  return std::make_unique<FileLedger>(path);
}

}  // namespace decant::files::local
