#include "files/local_volume.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>
#include <thread>

#include "base/file_text.h"
#include "base/interruption.h"
#include "files/folder_exchange.h"
#include "files/local_streams.h"

namespace decant::files {
namespace {

namespace fs = std::filesystem;
using namespace local;

constexpr int kMostLinks = 40;
constexpr size_t kCopyBytes = size_t{1} << 20;
/// A blocking flock cannot be woken by a stop, so a waiter asks again this often.
constexpr std::chrono::milliseconds kLockPause{20};
constexpr std::chrono::minutes kLongestWaitToAppend{10};

/// Another run may be adding to the same file.
void lock_to_append(const Descriptor& file, const Blame& blame) {
  const auto end = std::chrono::steady_clock::now() + kLongestWaitToAppend;
  while (::flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw_if_thread_stopped();
    if (std::chrono::steady_clock::now() > end) {
      throw Error("io", "{}: another program has held a lock on it for {} minutes", blame.what,
                  kLongestWaitToAppend.count())
          .at({blame.file})
          .help("if decant runs under flock, give that another file to lock");
    }
    std::this_thread::sleep_for(kLockPause);
  }
}

/// The descriptor of this process that a path such as /dev/fd/1 stands for.
std::optional<int64_t> own_descriptor(std::string_view path) {
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (path.starts_with(folder)) return parse_integer(path.substr(folder.size()));
  }
  return std::nullopt;
}

void copy_into(const Descriptor& target, const std::string& path, const Blame& blame) {
  const auto source = source_of(open_file(path, O_RDONLY, blame), INT64_MAX, blame);
  std::string block(kCopyBytes, '\0');
  while (const size_t size = source->read(block.data(), block.size())) {
    write_all(target, {block.data(), size}, blame);
  }
}

struct HeldFile : Lock::Claim {
  explicit HeldFile(Descriptor held) : file(std::move(held)) {}
  Descriptor file;
};

class LocalVolume : public Volume {
 public:
  std::optional<FileInfo> info(const std::string& path) const override {
    struct stat facts{};
    if (::stat(path.c_str(), &facts) != 0) {
      if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
      if (errno == EACCES) return FileInfo{.path = path, .is_readable = false};
      fail(Blame::reading(path), errno);
    }
    // Dropping ".." by its spelling would lead elsewhere after a link to a folder.
    fs::path whole = fs::absolute(path);
    std::error_code ignored;
    if (fs::equivalent(whole, whole.lexically_normal(), ignored)) whole = whole.lexically_normal();
    return FileInfo{
        .path = whole,
        .is_folder = S_ISDIR(facts.st_mode),
        .is_readable = ::access(path.c_str(), R_OK) == 0,
        .size = facts.st_size,
        .modified_millis = facts.st_mtim.tv_sec * 1000 + facts.st_mtim.tv_nsec / 1'000'000,
    };
  }

  std::vector<FileInfo> list(const std::string& folder) const override {
    std::error_code problem;
    std::vector<FileInfo> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, problem)) {
      if (is_staged_name(entry.path().filename().native())) continue;
      if (auto file = info(entry.path())) found.push_back(std::move(*file));
    }
    if (problem) fail(Blame::reading(folder), problem.value());
    return found;
  }

  std::unique_ptr<ByteSource> open(const std::string& path) const override {
    return open_range(path, 0, INT64_MAX);
  }

  bool is_link(const std::string& path) const override {
    std::error_code missing;
    return fs::is_symlink(path, missing);
  }

  bool is_writable(const std::string& path) const override {
    return ::access(path.c_str(), W_OK) == 0;
  }

  std::string real_path(const std::string& path) const override {
    std::error_code problem;
    fs::path real = fs::absolute(path, problem);
    if (!problem) real = fs::weakly_canonical(real, problem);
    if (problem) fail(Blame::reading(path), problem.value());
    return real.has_filename() ? real : real.parent_path();
  }

  void make_folder(const std::string& path) const override {
    std::error_code problem;
    fs::create_directories(path, problem);
    if (problem) fail(Blame::trying("create the folder", path), problem.value());
  }

  bool remove(const std::string& path) const override {
    std::error_code problem;
    const bool was_there = fs::remove(path, problem);
    if (problem) fail(Blame::trying("delete", path), problem.value());
    return was_there;
  }

  void remove_tree(const std::string& path) const override {
    // With a final slash, a link would be followed.
    const fs::path folder(path);
    std::error_code problem;
    fs::remove_all(folder.has_filename() ? folder : folder.parent_path(), problem);
    if (problem) fail(Blame::trying("delete", path), problem.value());
  }

  bool rename(const std::string& from, const std::string& to) const override {
    if (::rename(from.c_str(), to.c_str()) != 0) {
      const int number = errno;
      if (number == EXDEV) return false;
      fail(Blame::trying(message("move {} to", from), to), number);
    }
    sync_folder(fs::absolute(to).parent_path());
    return true;
  }

  void set_modified(const std::string& path, int64_t millis) const override {
    const int64_t within_second = (millis % 1000 + 1000) % 1000;
    const timespec times[] = {{0, UTIME_OMIT},
                              {(millis - within_second) / 1000, within_second * 1'000'000}};
    if (::utimensat(AT_FDCWD, path.c_str(), times, 0) != 0)
      fail(Blame::trying("set the time of", path), errno);
  }

  bool exists(const std::string& path) const override { return ::access(path.c_str(), F_OK) == 0; }

  std::unique_ptr<ByteSource> open_range(const std::string& path, int64_t offset,
                                         int64_t length) const override {
    const Blame blame = Blame::reading(path);
    Descriptor file = open_stream(path, O_RDONLY, blame);
    if (offset > 0 && ::lseek(file.number(), offset, SEEK_SET) < 0) fail(blame);
    return source_of(std::move(file), length, blame);
  }

  std::string read_whole(const std::string& path) const override { return read_whole_file(path); }

  std::vector<FileInfo> entries(const std::string& folder) const override {
    std::error_code problem;
    std::vector<FileInfo> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, problem)) {
      if (is_staged_name(entry.path().filename().native())) continue;
      found.push_back({entry.path(), !entry.is_symlink() && entry.is_directory()});
    }
    if (problem) fail(Blame::reading(folder), problem.value());
    return found;
  }

  std::string written_path(const std::string& shown) const override {
    std::error_code problem;
    fs::path path = fs::absolute(shown, problem);
    for (int links = 0; !problem && links < kMostLinks; ++links) {
      if (own_descriptor(path.native())) return path;
      const fs::path next = fs::read_symlink(path, problem);
      if (problem) {
        path = fs::weakly_canonical(path, problem);
        if (!problem) return path;
      } else {
        path = path.parent_path() / next;
      }
    }
    fail(Blame::writing(shown), problem ? problem.value() : ELOOP);
  }

  std::unique_ptr<ByteSink> open_device(const std::string& path,
                                        const Blame& blame) const override {
    if (const auto number = own_descriptor(path)) {
      return sink_of(copy_of_own(static_cast<int>(*number), blame), blame);
    }
    struct stat old{};
    if (::stat(path.c_str(), &old) != 0) return nullptr;
    if (!S_ISREG(old.st_mode)) return sink_of(open_stream(path, O_WRONLY, blame), blame);
    // A rename would replace a read-only file without a word.
    if (!is_writable(path)) fail(blame);
    return nullptr;
  }

  std::unique_ptr<ByteSink> start_file(const std::string& path, const std::string& like,
                                       const Blame& blame) const override {
    Descriptor file = open_file(path, O_WRONLY | O_CREAT | O_EXCL, blame);
    if (struct stat old{}; ::stat(like.c_str(), &old) == 0) {
      // Only root may give a file away; others can still keep its group.
      if (::fchown(file.number(), old.st_uid, old.st_gid) != 0) {
        std::ignore = ::fchown(file.number(), static_cast<uid_t>(-1), old.st_gid);
      }
      ::fchmod(file.number(), old.st_mode & ACCESSPERMS);
    }
    return sink_of(std::move(file), blame);
  }

  std::unique_ptr<ByteSink> extend_file(const std::string& path,
                                        const Blame& blame) const override {
    return sink_of(open_file(path, O_WRONLY | O_APPEND, blame), blame);
  }

  void absorb(const std::string& path, const std::vector<std::string>& parts,
              const std::function<void(int64_t)>& starting, const Blame& blame) const override {
    const Descriptor file = open_file(path, O_WRONLY | O_APPEND | O_CREAT, blame);
    lock_to_append(file, blame);
    starting(::lseek(file.number(), 0, SEEK_END));
    for (const std::string& part : parts) {
      copy_into(file, part, blame);
      ::unlink(part.c_str());
    }
    if (::fsync(file.number()) != 0) fail(blame);
  }

  void truncate(const std::string& path, int64_t size, const Blame& blame) const override {
    const Descriptor file = open_file(path, O_WRONLY, blame);
    if (::ftruncate(file.number(), size) != 0) fail(blame);
    ::fsync(file.number());
  }

  bool link(const std::string& from, const std::string& to) const override {
    return ::link(from.c_str(), to.c_str()) == 0;
  }

  bool move(const std::string& from, const std::string& to, const Blame& blame) const override {
    if (::rename(from.c_str(), to.c_str()) == 0) return true;
    if (errno != ENOENT) fail(blame);
    return false;
  }

  void unlink(const std::string& path, const Blame& blame) const override {
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) fail(blame);
  }

  bool add_folder(const std::string& path, const Blame& blame) const override {
    if (::mkdir(path.c_str(), ACCESSPERMS) == 0) return true;
    if (errno != EEXIST) fail(blame);
    return false;
  }

  void drop_folder(const std::string& path) const noexcept override { ::rmdir(path.c_str()); }

  void sync_folder(const std::string& path) const override {
    ::fsync(Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)).number());
  }

  void exchange(const std::string& folder, const std::string& spare,
                const std::vector<Intent>& intents) const override {
    exchange_folder(folder, spare, intents);
  }

  std::unique_ptr<Ledger> start_ledger(const std::string& path) const override {
    return local::start_ledger(path);
  }

  std::unique_ptr<Lock::Claim> try_lock(const std::string& path, Lock::Kind kind) const override {
    const Blame blame = Blame::trying("lock", path);
    const bool is_shared = kind == Lock::Kind::Shared;
    // NFS gives an exclusive lock only to a writer, and a reader may lack the right to write.
    Descriptor file = open_file(path, (is_shared ? O_RDONLY : O_RDWR) | O_CREAT, blame);
    if (::flock(file.number(), (is_shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) {
      return std::make_unique<HeldFile>(std::move(file));
    }
    if (errno != EWOULDBLOCK && errno != EINTR) fail(blame);
    return nullptr;
  }

  std::chrono::milliseconds lock_pause() const override { return kLockPause; }
};

}  // namespace

const Volume& local_volume() {
  static const LocalVolume volume;
  return volume;
}

}  // namespace decant::files
