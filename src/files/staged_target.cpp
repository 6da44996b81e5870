#include "files/staged_target.h"

#include <cerrno>
#include <ranges>

#include "base/hex.h"
#include "files/paths.h"

namespace decant::files::staged {
namespace {

/// Adds all parts but the first few to the end of a file, durably, and deletes them.
void merge_parts(Target& target, size_t kept, const std::string& path,
                 const std::function<void(int64_t)>& starting) {
  std::vector<std::string> parts;
  for (const auto& part : target.parts | std::views::drop(kept)) parts.push_back(part->path);
  volume_of(path).absorb(path, parts, starting, Blame::writing(target.shown));
  target.parts.resize(kept);
}

int64_t size_of(const Target& target) {
  int64_t size = 0;
  for (const auto& part : target.parts) size += part->size;
  return size;
}

void append_parts(const std::string& path, Target& target, Journal* journal) {
  target.created = !volume_of(path).exists(path);
  // Even an empty file would change what the next run writes: it gets no header.
  if (journal != nullptr && target.created)
    journal->record({Intent::Kind::Append, path, {}, -1, 0});
  int64_t size_after = 0;
  merge_parts(target, 0, path, [&](int64_t size) {
    target.size_before = size;
    size_after = size + size_of(target);
    if (journal == nullptr) return;
    const int64_t before = target.created && size == 0 ? -1 : size;
    journal->record({Intent::Kind::Append, path, {}, before, size_after});
    journal->sync();
  });
  target.size_after = size_after;
}

void undo_append(const std::string& path, const Target& target) {
  if (!target.size_before) return;
  const Volume& volume = volume_of(path);
  const auto now = volume.info(path);
  // Cutting it back now would take another writer's lines too.
  if (!now || (target.size_after && now->size != *target.size_after)) return;
  // Nothing locks a remote file, so what it gained during a failed append may be another's.
  if (!target.size_after && is_remote(path)) return;
  if (target.created && *target.size_before == 0) {
    volume.unlink(path, Blame::writing(target.shown));
  } else {
    volume.truncate(path, *target.size_before, Blame::writing(target.shown));
  }
}

/// A server may have kept the bytes of a sink that was abandoned, or a folder been emptied.
void check_whole(const Part& part, const std::string& shown) {
  const auto found = volume_of(part.path).info(part.path);
  if (found && found->size == part.size) return;
  throw Error("io", "cannot write {}: its hidden file {} does not hold what was written", shown,
              name_of(part.path))
      .at({shown});
}

}  // namespace

std::string name_aside(const std::string& path, Journal* journal) {
  std::string aside =
      child_of(parent_of(path), message("{}{}{}", kAsidePrefix, random_hex(8), kAsideSuffix));
  if (journal != nullptr) journal->record({Intent::Kind::Aside, aside});
  return aside;
}

std::unique_ptr<ByteSink> create_part(const std::string& path, Target& target, Journal* journal) {
  const std::string aside = name_aside(path, journal);
  auto sink = volume_of(path).start_file(aside, path, Blame::writing(target.shown));
  target.parts.push_back(std::make_shared<Part>(aside));
  return sink;
}

void prepare_target(const std::string& path, Target& target, Journal* journal) {
  std::erase_if(target.parts, [](const auto& part) {
    if (!part->counts) discard(part->path);
    return !part->counts;
  });
  if (target.parts.empty()) return;
  for (const auto& part : target.parts) check_whole(*part, target.shown);
  if (!target.replaces) return append_parts(path, target, journal);
  const int64_t size = size_of(target);
  merge_parts(target, 1, target.parts[0]->path, [](int64_t) {});
  target.parts[0]->size = size;
}

void replace_early(Revealed& change, Journal* journal) {
  const std::string& path = change.path;
  const Volume& volume = volume_of(path);
  Target& target = change.target;
  const Blame blame = Blame::writing(target.shown);
  if (volume.exists(path)) {
    const std::string aside = name_aside(path, journal);
    // With a second link the path never stands empty, but not every file system has them.
    if (!volume.link(path, aside)) put_in_place(path, aside, blame);
    change.displaced = aside;
  } else {
    target.created = true;
    target.size_before = 0;
    if (journal != nullptr) journal->record({Intent::Kind::Append, path, {}, -1, size_of(target)});
  }
  put_in_place(target.parts[0]->path, path, blame);
  volume.sync_folder(parent_of(path));
}

void put_in_place(const std::string& aside, const std::string& path, const Blame& blame) {
  if (volume_of(path).move(aside, path, blame)) return;
  throw errno_error(blame.what, ENOENT).at({blame.file});
}

void discard(const std::string& aside) noexcept {
  quietly([&] { volume_of(aside).unlink(aside, {}); });
}

void undo(const std::string& path, const Target& target) {
  undo_append(path, target);
  for (const auto& part : target.parts) volume_of(path).unlink(part->path, {});
}

}  // namespace decant::files::staged
