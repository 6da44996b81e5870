#include "files/file_system.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/diagnostic.h"
#include "files/compression.h"
#include "files/descriptor.h"
#include "files/journal.h"
#include "files/zip_archive.h"

namespace decant::files {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int number) {
  throw errno_error(message("cannot read {}", path), number).at({path});
}

[[noreturn]] void fail_to(std::string_view verb, const std::string& path, int number) {
  throw errno_error(message("cannot {} {}", verb, path), number).at({path});
}

class WholeFile : public ByteSink {
 public:
  WholeFile(const std::string& path, Staging::Mode mode)
      : sink_(staging_.open(path, mode, false)) {}

  void write(std::string_view bytes) override { sink_->write(bytes); }
  void close() override {
    sink_->close();
    staging_.prepare();
    staging_.publish();
  }

 private:
  Staging staging_;
  std::unique_ptr<ByteSink> sink_;
};

class LocalFile : public ByteSource {
 public:
  explicit LocalFile(std::string path)
      : path_(std::move(path)), file_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!file_.is_open()) fail(path_, errno);
  }

  size_t read(char* into, size_t size) override {
    while (true) {
      const ssize_t count = ::read(file_.number(), into, size);
      if (count >= 0) return count;
      if (errno != EINTR) fail(path_, errno);
    }
  }

 private:
  std::string path_;
  Descriptor file_;
};

class LocalFiles : public FileSystem {
 public:
  std::optional<FileInfo> info(const std::string& path) const override {
    struct stat facts{};
    if (::stat(path.c_str(), &facts) != 0) {
      if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
      if (errno == EACCES) return FileInfo{.path = path, .is_readable = false};
      fail(path, errno);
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
    if (problem) fail(folder, problem.value());
    return found;
  }

  std::unique_ptr<ByteSource> open(const std::string& path) const override {
    return std::make_unique<LocalFile>(path);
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
    if (problem) fail(path, problem.value());
    return real.has_filename() ? real : real.parent_path();
  }

  void make_folder(const std::string& path) const override {
    std::error_code problem;
    fs::create_directories(path, problem);
    if (problem) fail_to("create the folder", path, problem.value());
  }

  bool remove(const std::string& path) const override {
    std::error_code problem;
    const bool was_there = fs::remove(path, problem);
    if (problem) fail_to("delete", path, problem.value());
    return was_there;
  }

  void remove_tree(const std::string& path) const override {
    // With a final slash, a link would be followed.
    const fs::path folder(path);
    std::error_code problem;
    fs::remove_all(folder.has_filename() ? folder : folder.parent_path(), problem);
    if (problem) fail_to("delete", path, problem.value());
  }

  bool rename(const std::string& from, const std::string& to) const override {
    if (::rename(from.c_str(), to.c_str()) != 0) {
      const int number = errno;
      if (number == EXDEV) return false;
      fail_to(message("move {} to", from), to, number);
    }
    sync_folder(fs::absolute(to).parent_path());
    return true;
  }

  std::unique_ptr<ByteSink> create(const std::string& path, Staging::Mode mode) const override {
    return std::make_unique<WholeFile>(path, mode);
  }

  void set_modified(const std::string& path, int64_t millis) const override {
    const int64_t within_second = (millis % 1000 + 1000) % 1000;
    const timespec times[] = {{0, UTIME_OMIT},
                              {(millis - within_second) / 1000, within_second * 1'000'000}};
    if (::utimensat(AT_FDCWD, path.c_str(), times, 0) != 0) fail_to("set the time of", path, errno);
  }
};

/// "zip" for "zip:file:///a.zip", and nothing for a path.
std::string scheme_of(std::string_view path) {
  const size_t colon = path.find_first_of(":/$%");
  if (colon == std::string_view::npos || path[colon] != ':' || colon < 2) return {};
  std::string scheme = to_lower(path.substr(0, colon));
  // A local name may hold a colon too, as in "report 12:30.csv".
  constexpr std::string_view kLayers[] = {"zip", "gz",   "jar", "tar", "tgz",
                                          "bz2", "tbz2", "res", "ram", "tmp"};
  const bool is_url =
      path.substr(colon).starts_with(":/") || std::ranges::count(kLayers, scheme) > 0;
  return is_url ? scheme : "";
}

Error unsupported(std::string_view verb, const std::string& scheme) {
  return Error("unsupported_scheme", "decant cannot {} \"{}:\" addresses", verb, scheme)
      .help("use a local path, or map the address to one with --map-path");
}

/// The parts of "zip:file:///a.zip!/b.txt".
struct Layered {
  std::string outer;
  std::string inner;

  explicit Layered(std::string_view url) {
    url.remove_prefix(url.find(':') + 1);
    const size_t mark = url.ends_with('!') ? url.size() - 1 : url.rfind("!/");
    outer = url.substr(0, mark);
    if (mark < url.size() - 1) inner = url.substr(mark + 2);
    if (outer.starts_with("file:")) outer = replace_all(outer.substr(5), "%20", " ");
    while (outer.starts_with("//")) outer.erase(0, 1);
    if (inner.ends_with('/')) inner.pop_back();
  }
};

class ZipFiles : public FileSystem {
 public:
  std::optional<FileInfo> info(const std::string& path) const override {
    const Layered url(path);
    const auto archive = LocalFiles().info(url.outer);
    if (!archive) return std::nullopt;
    for (const FileInfo& entry : zip_entries(url.outer)) {
      if (entry.path == url.inner) return within(*archive, entry);
      if (url.inner.empty() || entry.path.starts_with(url.inner + '/')) {
        return within(*archive, {.path = url.inner, .is_folder = true});
      }
    }
    return std::nullopt;
  }

  std::vector<FileInfo> list(const std::string& folder) const override {
    const Layered url(folder);
    const FileInfo archive = LocalFiles().info(url.outer).value_or(FileInfo{url.outer});
    const std::string prefix = url.inner.empty() ? "" : url.inner + '/';
    std::vector<FileInfo> found;
    for (FileInfo& entry : zip_entries(url.outer)) {
      if (!entry.path.starts_with(prefix)) continue;
      const size_t slash = entry.path.find('/', prefix.size());
      if (slash != std::string::npos) entry = {entry.path.substr(0, slash), true};
      found.push_back(within(archive, entry));
    }
    std::ranges::sort(found, {}, &FileInfo::path);
    found.erase(std::ranges::unique(found, {}, &FileInfo::path).begin(), found.end());
    return found;
  }

  std::unique_ptr<ByteSource> open(const std::string& path) const override {
    const Layered url(path);
    return open_zip_entry(url.outer, url.inner);
  }

 private:
  static FileInfo within(const FileInfo& archive, FileInfo entry) {
    entry.path = message("zip:file://{}!/{}", archive.path, entry.path);
    return entry;
  }
};

class GzipFiles : public FileSystem {
 public:
  std::optional<FileInfo> info(const std::string& path) const override {
    auto file = LocalFiles().info(Layered(path).outer);
    if (!file) return file;
    file->path = message("gz:file://{}!/{}", file->path, fs::path(file->path).stem().native());
    return file;
  }
  std::vector<FileInfo> list(const std::string& /*folder*/) const override { return {}; }
  std::unique_ptr<ByteSource> open(const std::string& path) const override {
    return open_compressed(Layered(path).outer, Compression::Gzip);
  }
};

}  // namespace

void FileSystem::make_folder(const std::string& path) const {
  throw unsupported("write to", scheme_of(path));
}

bool FileSystem::remove(const std::string& path) const {
  throw unsupported("delete from", scheme_of(path));
}

void FileSystem::remove_tree(const std::string& path) const {
  throw unsupported("delete from", scheme_of(path));
}

bool FileSystem::rename(const std::string& from, const std::string& /*to*/) const {
  throw unsupported("move within", scheme_of(from));
}

std::unique_ptr<ByteSink> FileSystem::create(const std::string& path,
                                             Staging::Mode /*mode*/) const {
  throw unsupported("write to", scheme_of(path));
}

void FileSystem::set_modified(const std::string& path, int64_t /*millis*/) const {
  throw unsupported("write to", scheme_of(path));
}

const FileSystem& file_system_of(const std::string& path) {
  static const LocalFiles local;
  static const ZipFiles zip;
  static const GzipFiles gzip;
  const std::string scheme = scheme_of(path);
  if (scheme.empty()) return local;
  if (scheme != "zip" && scheme != "gz") throw unsupported("read from", scheme);
  const std::string outer = scheme_of(Layered(path).outer);
  if (!outer.empty()) throw unsupported("read from", scheme + ':' + outer);
  if (scheme == "zip") return zip;
  return gzip;
}

void check_writable_scheme(const std::string& path) {
  const std::string scheme = scheme_of(path);
  if (!scheme.empty()) throw unsupported("write to", scheme);
}

std::vector<FileInfo> find_files(const std::string& folder, bool subfolders,
                                 const std::function<bool(const std::string&)>& wanted) {
  std::vector<FileInfo> found;
  std::vector<std::string> folders{folder};
  while (!folders.empty()) {
    const std::string next = std::move(folders.back());
    folders.pop_back();
    for (FileInfo& entry : file_system_of(next).list(next)) {
      if (entry.is_folder && subfolders) folders.push_back(entry.path);
      if (!entry.is_folder && wanted(entry.name())) found.push_back(std::move(entry));
    }
  }
  return found;
}

}  // namespace decant::files
