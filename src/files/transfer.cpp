#include "files/transfer.h"

#include "base/cancellation.h"
#include "base/diagnostic.h"
#include "files/hdfs/hdfs_volume.h"
#include "files/walk.h"

namespace decant::files {
namespace {

constexpr size_t kBlockBytes = size_t{128} << 10;

std::string real_path(const std::string& path) { return file_system_of(path).real_path(path); }

}  // namespace

int64_t read_blocks(ByteSource& source, const std::stop_token& stop,
                    const std::function<void(std::string_view)>& take) {
  std::string block(kBlockBytes, '\0');
  int64_t total = 0;
  while (const size_t size = source.read(block.data(), block.size())) {
    throw_if_stopped(stop);
    take({block.data(), size});
    total += static_cast<int64_t>(size);
  }
  return total;
}

std::unique_ptr<ByteSink> create_file(const std::string& path, Staging::Mode mode) {
  return file_system_of(path).create(path, mode);
}

void require_folder(const std::string& path, bool create) {
  if (path.empty()) throw Error("missing_option", "a folder has no name");
  const auto found = find_info(path);
  if (found && !found->is_folder) throw Error("missing_folder", "{} is a file, not a folder", path);
  if (found) return;
  if (!create) {
    throw Error("missing_folder", "there is no folder {}", path)
        .help("create it first, or turn on the option that creates it");
  }
  file_system_of(path).make_folder(path);
}

bool is_same_file(const std::string& one, const std::string& other) {
  if (real_path(one) == real_path(other)) return true;
  return is_remote(one) && is_remote(other) && hdfs::leads_to_one_file(one, other);
}

void require_unchanged(const FileInfo& before) {
  const FileInfo after = existing_info(before.path);
  if (after.size == before.size && after.modified_millis == before.modified_millis) return;
  throw Error("file_changed", "{} changed while it was read, so it stays where it is", before.path)
      .help("wait until it is complete");
}

bool delete_file(const std::string& path) { return file_system_of(path).remove(path); }

void copy_file(const std::string& from, const std::string& to, const std::stop_token& stop) {
  if (is_same_file(from, to)) return;
  const auto source = file_system_of(from).open(from);
  const auto copy = create_file(to);
  read_blocks(*source, stop, [&](std::string_view block) { copy->write(block); });
  copy->close();
}

void Mover::move(const std::string& from, const std::string& to) {
  throw_if_stopped(stop_);
  if (is_same_file(from, to)) return;
  const std::string source = real_path(from);
  const std::string target = real_path(to);
  if (placed_.contains(target)) {
    throw Error("written_twice", "{} stays, since another file was just moved to {}", from, to)
        .help("keep the files' folders, or give them names of their own");
  }
  const FileSystem& system = file_system_of(from);
  // A renamed link could lead nowhere from its new folder.
  const bool can_rename = &system == &file_system_of(to) && !system.is_link(from);
  if (!can_rename || !system.rename(from, to)) {
    const FileInfo before = existing_info(from);
    copy_file(from, to, stop_);
    require_unchanged(before);
    file_system_of(to).set_modified(to, before.modified_millis);
    system.remove(from);
  }
  placed_.erase(source);
  placed_.insert(real_path(to));
}

}  // namespace decant::files
