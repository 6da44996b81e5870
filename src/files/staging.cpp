#include "files/staging.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <ranges>
#include <set>

#include "base/diagnostic.h"
#include "files/descriptor.h"
#include "files/folder_exchange.h"
#include "files/journal.h"
#include "files/staged_target.h"

namespace decant::files {
namespace {

namespace fs = std::filesystem;
using namespace staged;

constexpr off_t kWritebackBytes = off_t{4} << 20;
constexpr int kMostLinks = 40;

/// The descriptor of this process that a path such as /dev/fd/1 stands for.
std::optional<int64_t> own_descriptor(std::string_view path) {
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (path.starts_with(folder)) return parse_integer(path.substr(folder.size()));
  }
  return std::nullopt;
}

/// One spelling for each file, with links followed, even to a file that is not there yet.
std::string real_path(const std::string& shown) {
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
  fail(shown, problem ? problem.value() : ELOOP);
}

/// Writes to a descriptor, and has the kernel start on the disk early so that the final fsync has
/// little left to wait for.
class FileSink : public ByteSink {
 public:
  /// `ended` learns whether the bytes count.
  FileSink(Descriptor file, std::string shown, std::function<void(bool)> ended = nullptr)
      : file_(std::move(file)), shown_(std::move(shown)), ended_(std::move(ended)) {}
  FileSink(const FileSink&) = delete;
  FileSink& operator=(const FileSink&) = delete;
  ~FileSink() override {
    if (ended_) ended_(false);
  }

  void write(std::string_view bytes) override {
    write_all(file_, bytes, shown_);
    waiting_ += static_cast<off_t>(bytes.size());
    if (waiting_ < kWritebackBytes) return;
    const off_t end = ::lseek(file_.number(), 0, SEEK_CUR);
    ::sync_file_range(file_.number(), end - waiting_, waiting_, SYNC_FILE_RANGE_WRITE);
    waiting_ = 0;
  }

  void close() override {
    if (!file_.is_open()) return;
    if (::close(file_.release()) != 0) fail(shown_);
    if (ended_) std::exchange(ended_, nullptr)(true);
  }

 private:
  Descriptor file_;
  std::string shown_;
  std::function<void(bool)> ended_;
  off_t waiting_ = 0;
};

}  // namespace

bool is_staged_name(std::string_view name) {
  return name.starts_with(kAsidePrefix) && name.ends_with(kAsideSuffix);
}

struct Staging::State {
  std::mutex mutex;
  std::map<std::string, Target> targets;
  std::vector<Revealed> revealed;
  std::vector<std::string> made_folders;
  std::set<std::string> removals;
  std::set<std::string> changed_at_once;
  std::unique_ptr<Journal> journal;

  void make_folder(const std::string& folder, const std::string& shown) {
    if (::access(folder.c_str(), F_OK) == 0) return;
    make_folder(folder_of(folder), shown);
    if (journal) journal->record({Intent::Kind::Folder, folder});
    if (::mkdir(folder.c_str(), ACCESSPERMS) == 0) {
      made_folders.push_back(folder);
    } else if (errno != EEXIST) {
      fail(shown);
    }
  }

  void publish_by_journal() {
    std::vector<Intent> intents;
    std::set<std::string> folders;
    for (const auto& [path, target] : targets) {
      folders.insert(folder_of(path));
      if (target.parts.empty()) continue;
      intents.push_back({Intent::Kind::Rename, path, target.parts[0]->path});
    }
    for (const std::string& path : removals) intents.push_back({Intent::Kind::Remove, path});
    for (const std::string& made : made_folders) folders.insert(folder_of(made));
    for (const std::string& folder : folders) sync_folder(folder);
    for (const Intent& intent : intents) journal->record(intent);
    std::map<std::string, std::string> spares;
    for (const std::string& folder : changed_at_once) {
      spares[folder] = name_aside(folder, folder, journal.get());
    }

    // From here on only the journal says what is to become of the files.
    const std::unique_ptr<Journal> record = std::move(journal);
    targets.clear();
    made_folders.clear();
    removals.clear();
    changed_at_once.clear();
    record->commit();
    for (const auto& [folder, spare] : spares) exchange_folder(folder, spare, intents);
    try {
      Journal::recover(record->path(), {});
    } catch (Error& error) {
      throw Error(error.note("the run is committed, and the next one puts its files in place"));
    }
  }
};

Staging::Staging() : state_(std::make_shared<State>()) {}

Staging::~Staging() {
  for (const auto& [path, target] : state_->targets) undo(path, target);
  for (const auto& [path, target, displaced] : state_->revealed | std::views::reverse) {
    undo(path, target);
    // Renaming one link of a file onto another leaves both.
    if (!displaced.empty() && ::rename(displaced.c_str(), path.c_str()) == 0)
      ::unlink(displaced.c_str());
  }
  for (const auto& folder : state_->made_folders | std::views::reverse) ::rmdir(folder.c_str());
  if (state_->journal) ::unlink(state_->journal->path().c_str());
}

std::unique_ptr<ByteSink> Staging::open(const std::string& shown, Mode mode, bool create_folder) {
  const std::string path = real_path(shown);
  if (const auto number = own_descriptor(path)) {
    Descriptor copy(::fcntl(static_cast<int>(*number), F_DUPFD_CLOEXEC, 0));
    if (!copy.is_open()) fail(shown);
    return std::make_unique<FileSink>(std::move(copy), shown);
  }
  if (struct stat old{}; ::stat(path.c_str(), &old) == 0) {
    if (!S_ISREG(old.st_mode)) {
      return std::make_unique<FileSink>(open_file(path, O_WRONLY, shown), shown);
    }
    // A rename would replace a read-only file without a word.
    if (::access(path.c_str(), W_OK) != 0) fail(shown);
  }

  const std::scoped_lock lock(state_->mutex);
  if (create_folder) state_->make_folder(folder_of(path), shown);
  if (::access(folder_of(path).c_str(), F_OK) != 0 && errno == ENOENT) {
    throw Error("io", "cannot write {}: there is no folder {}", shown, folder_of(path))
        .at({shown})
        .help("create the folder, or let the step create it");
  }
  Target& target = state_->targets[path];
  if (mode == Mode::Replace && (!target.parts.empty() || target.was_revealed)) {
    throw Error("written_twice", "{} is written twice, so the first rows would be lost", shown)
        .at({shown})
        .help("give each step or copy a file of its own, or let them all append");
  }
  if (target.parts.empty()) {
    target = {
        .shown = shown, .replaces = mode == Mode::Replace, .was_revealed = target.was_revealed};
  }
  const bool goes_on = !target.parts.empty() && !target.parts.back()->in_use;
  Descriptor file = goes_on ? open_file(target.parts.back()->path, O_WRONLY, shown)
                            : create_part(path, target, state_->journal.get());
  const auto part = target.parts.back();
  part->in_use = true;
  const off_t start = ::lseek(file.number(), 0, SEEK_END);
  return std::make_unique<FileSink>(std::move(file), shown,
                                    [state = state_, part, start](bool closed) {
                                      const std::scoped_lock ending(state->mutex);
                                      if (!closed)
                                        std::ignore = ::truncate(part->path.c_str(), start);
                                      part->in_use = false;
                                      part->counts = part->counts || closed;
                                    });
}

bool Staging::will_exist(const std::string& path) const {
  return ::access(path.c_str(), F_OK) == 0 || has_opened(path);
}

bool Staging::has_opened(const std::string& path) const {
  const std::string real = real_path(path);
  const std::scoped_lock lock(state_->mutex);
  const auto found = state_->targets.find(real);
  return found != state_->targets.end() &&
         (!found->second.parts.empty() || found->second.was_revealed);
}

std::vector<Staging::Pending> Staging::pending() const {
  const std::scoped_lock lock(state_->mutex);
  std::vector<Pending> files;
  for (const auto& [path, target] : state_->targets) {
    Pending file{path, target.replaces};
    for (const auto& part : target.parts) {
      if (part->counts) file.parts.push_back(part->path);
    }
    if (!file.parts.empty()) files.push_back(std::move(file));
  }
  return files;
}

void Staging::remove(const std::string& path) {
  // A link is deleted, and not what it leads to.
  const fs::path given = fs::absolute(path);
  const std::string real = fs::path(real_path(given.parent_path())) / given.filename();
  const std::scoped_lock lock(state_->mutex);
  state_->removals.insert(real);
}

void Staging::keep_journal(const std::string& path) {
  const std::scoped_lock lock(state_->mutex);
  if (state_->journal) {
    if (state_->journal->path() == real_path(path)) return;
    throw Error("two_journals", "one run cannot commit its files by both {} and {}",
                state_->journal->path(), path);
  }
  state_->journal = std::make_unique<Journal>(path);
  for (const auto& made : state_->made_folders) {
    state_->journal->record({Intent::Kind::Folder, made});
  }
  for (const auto& [name, target] : state_->targets) {
    for (const auto& part : target.parts)
      state_->journal->record({Intent::Kind::Aside, part->path});
  }
}

void Staging::change_at_once(const std::string& folder) {
  const std::string real = real_path(folder);
  const std::scoped_lock lock(state_->mutex);
  state_->changed_at_once.insert(real);
}

bool Staging::recover(const std::string& journal, const std::vector<std::string>& within) {
  return Journal::recover(journal, within);
}

void Staging::reveal() {
  const std::scoped_lock lock(state_->mutex);
  for (auto& [path, target] : state_->targets) {
    const auto in_use = [](const auto& part) { return part->in_use; };
    if (target.parts.empty() || std::ranges::any_of(target.parts, in_use)) continue;
    Revealed& change = state_->revealed.emplace_back(path, std::move(target));
    target = {.shown = change.target.shown, .was_revealed = true};
    prepare_target(path, change.target, state_->journal.get());
    if (!change.target.parts.empty()) replace_early(change, state_->journal.get());
  }
}

void Staging::prepare() {
  const std::scoped_lock lock(state_->mutex);
  for (auto& [path, target] : state_->targets) prepare_target(path, target, state_->journal.get());
}

void Staging::publish() {
  const std::scoped_lock lock(state_->mutex);
  for (const Revealed& change : std::exchange(state_->revealed, {})) {
    if (!change.displaced.empty()) ::unlink(change.displaced.c_str());
  }
  if (state_->journal) {
    state_->publish_by_journal();
    return;
  }
  std::vector<std::string> published;
  std::set<std::string> folders;
  for (auto& [path, target] : state_->targets) {
    if (!target.parts.empty() && ::rename(target.parts[0]->path.c_str(), path.c_str()) != 0) {
      Error error = errno_error(message("cannot put {} in place", target.shown), errno);
      if (!published.empty()) error.note("already published: " + join(published, ", "));
      throw Error(error.at({target.shown}));
    }
    published.push_back(target.shown);
    target = {};
    folders.insert(folder_of(path));
  }
  for (const std::string& path : std::exchange(state_->removals, {})) {
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) fail(path);
    folders.insert(folder_of(path));
  }
  for (const std::string& made : state_->made_folders) folders.insert(folder_of(made));
  state_->made_folders.clear();
  for (const std::string& folder : folders) sync_folder(folder);
}

}  // namespace decant::files
