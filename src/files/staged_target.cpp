#include "files/staged_target.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>

#include <filesystem>
#include <ranges>

#include "base/diagnostic.h"

namespace decant::files::staged {
namespace {

namespace fs = std::filesystem;

constexpr size_t kCopyBytes = size_t{1} << 20;

void copy_into(const Descriptor& target, const std::string& source, const std::string& shown) {
  const Descriptor file = open_file(source, O_RDONLY, shown);
  std::string block(kCopyBytes, '\0');
  while (const ssize_t size = ::read(file.number(), block.data(), block.size())) {
    if (size < 0 && errno != EINTR) fail(shown);
    if (size > 0) write_all(target, {block.data(), static_cast<size_t>(size)}, shown);
  }
}

/// Adds all parts but the first few to the end of a file, durably, and deletes them.
void merge_parts(Target& target, size_t kept, const Descriptor& file) {
  for (const auto& part : target.parts | std::views::drop(kept)) {
    copy_into(file, part->path, target.shown);
    ::unlink(part->path.c_str());
  }
  target.parts.resize(kept);
  if (::fsync(file.number()) != 0) fail(target.shown);
}

void record_append(const std::string& path, const Target& target, off_t size, Journal& journal) {
  Intent intent{Intent::Kind::Append, path, {}, target.created && size == 0 ? -1 : size, size};
  for (const auto& part : target.parts) {
    intent.size_after += static_cast<int64_t>(fs::file_size(part->path));
  }
  journal.record(intent);
  journal.sync();
}

void append_parts(const std::string& path, Target& target, Journal* journal) {
  target.created = ::access(path.c_str(), F_OK) != 0;
  // Even an empty file would change what the next run writes: it gets no header.
  if (journal != nullptr && target.created)
    journal->record({Intent::Kind::Append, path, {}, -1, 0});
  const Descriptor file = open_file(path, O_WRONLY | O_APPEND | O_CREAT, target.shown);
  // Another run may be adding to the same file.
  ::flock(file.number(), LOCK_EX);
  target.size_before = ::lseek(file.number(), 0, SEEK_END);
  if (journal != nullptr) record_append(path, target, *target.size_before, *journal);
  merge_parts(target, 0, file);
  target.size_after = ::lseek(file.number(), 0, SEEK_END);
}

void undo_append(const std::string& path, const Target& target) {
  struct stat now{};
  if (!target.size_before || ::stat(path.c_str(), &now) != 0) return;
  // Cutting it back now would take another writer's lines too.
  if (target.size_after && now.st_size != *target.size_after) return;
  if (target.created && *target.size_before == 0) {
    ::unlink(path.c_str());
  } else {
    std::ignore = ::truncate(path.c_str(), *target.size_before);
  }
}

}  // namespace

[[noreturn]] void fail(const std::string& shown, int number) {
  throw errno_error(message("cannot write {}", shown), number).at({shown});
}

Descriptor open_file(const std::string& path, int flags, const std::string& shown) {
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!file.is_open()) fail(shown);
  return file;
}

void write_all(const Descriptor& file, std::string_view bytes, const std::string& shown) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail(shown);
    if (written > 0) bytes.remove_prefix(written);
  }
}

std::string folder_of(const std::string& path) { return fs::path(path).parent_path(); }

std::string name_aside(const std::string& path, const std::string& shown, Journal* journal) {
  uint64_t random = 0;
  if (::getrandom(&random, sizeof(random), 0) < 0) fail(shown);
  std::string aside =
      message("{}/{}{:016x}{}", folder_of(path), kAsidePrefix, random, kAsideSuffix);
  if (journal != nullptr) journal->record({Intent::Kind::Aside, aside});
  return aside;
}

Descriptor create_part(const std::string& path, Target& target, Journal* journal) {
  const std::string aside = name_aside(path, target.shown, journal);
  Descriptor file = open_file(aside, O_WRONLY | O_CREAT | O_EXCL, target.shown);
  target.parts.push_back(std::make_shared<Part>(aside));
  if (struct stat old{}; ::stat(path.c_str(), &old) == 0) {
    // Only root may give a file away; others can still keep its group.
    if (::fchown(file.number(), old.st_uid, old.st_gid) != 0) {
      std::ignore = ::fchown(file.number(), static_cast<uid_t>(-1), old.st_gid);
    }
    ::fchmod(file.number(), old.st_mode & ACCESSPERMS);
  }
  return file;
}

void prepare_target(const std::string& path, Target& target, Journal* journal) {
  std::erase_if(target.parts, [](const auto& part) {
    if (!part->counts) ::unlink(part->path.c_str());
    return !part->counts;
  });
  if (target.parts.empty()) return;
  if (target.replaces) {
    merge_parts(target, 1, open_file(target.parts[0]->path, O_WRONLY | O_APPEND, target.shown));
  } else {
    append_parts(path, target, journal);
  }
}

void replace_early(Revealed& change, Journal* journal) {
  const std::string& path = change.path;
  Target& target = change.target;
  if (::access(path.c_str(), F_OK) == 0) {
    const std::string aside = name_aside(path, target.shown, journal);
    // With a second link the path never stands empty, but not every file system has them.
    if (::link(path.c_str(), aside.c_str()) != 0 && ::rename(path.c_str(), aside.c_str()) != 0) {
      fail(target.shown);
    }
    change.displaced = aside;
  } else {
    target.created = true;
    target.size_before = 0;
    const auto size = static_cast<int64_t>(fs::file_size(target.parts[0]->path));
    if (journal != nullptr) journal->record({Intent::Kind::Append, path, {}, -1, size});
  }
  if (::rename(target.parts[0]->path.c_str(), path.c_str()) != 0) fail(target.shown);
  sync_folder(folder_of(path));
}

void undo(const std::string& path, const Target& target) {
  for (const auto& part : target.parts) ::unlink(part->path.c_str());
  undo_append(path, target);
}

}  // namespace decant::files::staged
