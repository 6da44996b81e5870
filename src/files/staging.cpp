#include "files/staging.h"

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <ranges>
#include <set>
#include <stdexcept>

#include "base/diagnostic.h"
#include "files/journal.h"
#include "files/paths.h"
#include "files/staged_target.h"
#include "files/transfer.h"

namespace decant::files {
namespace {

using namespace staged;

std::string real_path(const std::string& shown) { return volume_of(shown).written_path(shown); }

void sync_folder(const std::string& folder) { volume_of(folder).sync_folder(folder); }

void refuse_second_replacement(const Target& target, const std::string& shown) {
  if (target.parts.empty() && !target.was_revealed) return;
  throw Error("written_twice", "{} is written twice, so the first rows would be lost", shown)
      .at({shown})
      .help("give each step or copy a file of its own, or let them all append");
}

/// Writes to a part, and takes its bytes back unless it is closed.
class PartSink : public ByteSink {
 public:
  PartSink(std::unique_ptr<ByteSink> file, std::shared_ptr<Part> part,
           std::shared_ptr<std::mutex> mutex)
      : file_(std::move(file)), part_(std::move(part)), mutex_(std::move(mutex)) {}
  PartSink(const PartSink&) = delete;
  PartSink& operator=(const PartSink&) = delete;
  ~PartSink() override {
    if (!file_) return;
    file_.reset();
    const std::scoped_lock lock(*mutex_);
    part_->in_use = false;
    if (part_->counts) {
      quietly([&] { volume_of(part_->path).truncate(part_->path, part_->size, {}); });
    } else {
      discard(part_->path);
    }
  }

  void write(std::string_view bytes) override {
    if (bytes.empty()) return;
    if (!file_) throw std::logic_error("a write to a closed file");
    file_->write(bytes);
    written_ += static_cast<int64_t>(bytes.size());
  }

  void close() override {
    if (!file_) return;
    file_->close();
    file_.reset();
    const std::scoped_lock lock(*mutex_);
    part_->in_use = false;
    part_->counts = true;
    part_->size += written_;
  }

 private:
  std::unique_ptr<ByteSink> file_;
  std::shared_ptr<Part> part_;
  std::shared_ptr<std::mutex> mutex_;
  int64_t written_ = 0;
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
    const Volume& volume = volume_of(folder);
    if (volume.exists(folder) || parent_of(folder) == folder) return;
    make_folder(parent_of(folder), shown);
    if (journal) journal->record({Intent::Kind::Folder, folder});
    if (volume.add_folder(folder, Blame::writing(shown))) made_folders.push_back(folder);
  }

  void publish_by_journal() {
    std::vector<Intent> intents;
    std::set<std::string> folders;
    for (const auto& [path, target] : targets) {
      folders.insert(parent_of(path));
      if (target.parts.empty()) continue;
      intents.push_back({Intent::Kind::Rename, path, target.parts[0]->path});
    }
    for (const std::string& path : removals) intents.push_back({Intent::Kind::Remove, path});
    for (const std::string& made : made_folders) folders.insert(parent_of(made));
    for (const std::string& folder : folders) sync_folder(folder);
    for (const Intent& intent : intents) journal->record(intent);
    std::map<std::string, std::string> spares;
    for (const std::string& folder : changed_at_once) {
      spares[folder] = name_aside(folder, journal.get());
    }

    // From here on only the journal says what is to become of the files.
    const std::unique_ptr<Journal> record = std::move(journal);
    targets.clear();
    made_folders.clear();
    removals.clear();
    changed_at_once.clear();
    record->commit();
    for (const auto& [folder, spare] : spares) volume_of(folder).exchange(folder, spare, intents);
    try {
      Journal::recover(record->path(), {});
    } catch (Error& error) {
      throw Error(error.note("the run is committed, and the next one puts its files in place"));
    }
  }
};

Staging::Staging() : state_(std::make_shared<State>()) {}

Staging::~Staging() {
  bool is_undone = true;
  const auto attempt = [&](const std::function<void()>& work) {
    bool is_done = false;
    quietly([&] {
      work();
      is_done = true;
    });
    is_undone = is_undone && is_done;
  };
  for (const auto& each : state_->targets) attempt([&] { undo(each.first, each.second); });
  for (const Revealed& change : state_->revealed | std::views::reverse) {
    attempt([&] { undo(change.path, change.target); });
    if (change.displaced.empty()) continue;
    quietly([&] {
      // Renaming one link of a file onto another leaves both.
      if (volume_of(change.path).move(change.displaced, change.path, {})) discard(change.displaced);
    });
  }
  for (const auto& folder : state_->made_folders | std::views::reverse) {
    volume_of(folder).drop_folder(folder);
  }
  // What a server did not let it undo is left to the next run.
  if (state_->journal && is_undone) discard(state_->journal->path());
}

std::unique_ptr<ByteSink> Staging::open(const std::string& shown, Mode mode, bool create_folder) {
  const Volume& volume = volume_of(shown);
  const Blame blame = Blame::writing(shown);
  std::string path = real_path(shown);
  if (auto device = volume.open_device(path, blame)) return device;

  const std::scoped_lock lock(state_->mutex);
  if (create_folder) state_->make_folder(parent_of(path), shown);
  if (!volume.info(parent_of(path))) {
    throw Error("io", "cannot write {}: there is no folder {}", shown, parent_of(path))
        .at({shown})
        .help("create the folder, or let the step create it");
  }
  if (is_remote(path) && !state_->targets.contains(path)) {
    // A cluster has several addresses.
    for (const std::string& other : state_->targets | std::views::keys) {
      if (name_of(other) == name_of(path) && is_same_file(parent_of(other), parent_of(path))) {
        path = other;
      }
    }
  }
  Target& target = state_->targets[path];
  if (mode == Mode::Replace) refuse_second_replacement(target, shown);
  if (target.parts.empty()) {
    target = {
        .shown = shown, .replaces = mode == Mode::Replace, .was_revealed = target.was_revealed};
  }
  const bool goes_on =
      !target.parts.empty() && !target.parts.back()->in_use && target.parts.back()->counts;
  auto file = goes_on ? volume.extend_file(target.parts.back()->path, blame)
                      : create_part(path, target, state_->journal.get());
  target.parts.back()->in_use = true;
  return std::make_unique<PartSink>(std::move(file), target.parts.back(),
                                    std::shared_ptr<std::mutex>(state_, &state_->mutex));
}

void Staging::adopt(const std::string& shown, const std::string& file, int64_t size) {
  const std::string path = real_path(shown);
  const std::scoped_lock lock(state_->mutex);
  Target& target = state_->targets[path];
  refuse_second_replacement(target, shown);
  const std::string aside = name_aside(path, state_->journal.get());
  put_in_place(file, aside, Blame::writing(shown));
  target = {.shown = shown,
            .replaces = true,
            .parts = {std::make_shared<Part>(aside, false, true, size)}};
}

void Staging::make_folder(const std::string& path) {
  const std::string real = real_path(path);
  const std::scoped_lock lock(state_->mutex);
  state_->make_folder(real, path);
}

bool Staging::will_exist(const std::string& path) const {
  return volume_of(path).exists(path) || has_opened(path);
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
  const std::string real = child_of(real_path(parent_of(path)), name_of(path));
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
    if (!change.displaced.empty()) discard(change.displaced);
  }
  if (state_->journal) {
    state_->publish_by_journal();
    return;
  }
  std::vector<std::string> published;
  std::set<std::string> folders;
  for (auto& [path, target] : state_->targets) {
    try {
      const Blame blame{message("cannot put {} in place", target.shown), target.shown};
      if (!target.parts.empty()) put_in_place(target.parts[0]->path, path, blame);
    } catch (Error& error) {
      if (!published.empty()) error.note("already published: " + join(published, ", "));
      throw;
    }
    published.push_back(target.shown);
    target = {};
    folders.insert(parent_of(path));
  }
  for (const std::string& path : std::exchange(state_->removals, {})) {
    volume_of(path).unlink(path, Blame::writing(path));
    folders.insert(parent_of(path));
  }
  for (const std::string& made : state_->made_folders) folders.insert(parent_of(made));
  state_->made_folders.clear();
  for (const std::string& folder : folders) sync_folder(folder);
}

}  // namespace decant::files
