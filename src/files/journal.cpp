#include "files/journal.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <ranges>
#include <set>

#include "base/diagnostic.h"
#include "files/paths.h"

namespace decant::files {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFirstLine = "decant journal 1";
constexpr std::string_view kCommit = "commit";
constexpr std::array<std::string_view, 5> kKinds = {"aside", "folder", "append", "rename",
                                                    "remove"};
constexpr size_t kWords = 5;

std::string real_path(const std::string& path) { return volume_of(path).real_path(path); }

std::string spelled(const std::string& path, const std::string& folder) {
  if (path.empty()) return {};
  const std::string_view origin = origin_of(folder);
  std::string text = path;
  if (origin_of(path) == origin) {
    text = fs::path(path.substr(origin.size())).lexically_relative(folder.substr(origin.size()));
  }
  return replace_all(replace_all(replace_all(text, "%", "%25"), "\t", "%09"), "\n", "%0A");
}

std::string path_of(std::string_view word, const std::string& folder) {
  if (word.empty()) return {};
  std::string text =
      replace_all(replace_all(replace_all(word, "%0A", "\n"), "%09", "\t"), "%25", "%");
  if (text.starts_with('/') || !origin_of(text).empty()) return text;
  const std::string path = normal_spelling(child_of(folder, text));
  return child_of(parent_of(path), name_of(path));
}

Error unreadable(const std::string& journal, size_t line) {
  return Error("bad_journal", "cannot understand what an unfinished run left in {}", journal)
      .at({journal, static_cast<int64_t>(line)})
      .help("if a newer version of decant wrote it, let that one finish");
}

std::optional<Intent> parse_intent(std::string_view line, const std::string& folder) {
  const std::vector<std::string> words = split(line, "\t");
  if (words.size() != kWords) return std::nullopt;
  const auto* const kind = std::ranges::find(kKinds, words[0]);
  const auto before = parse_integer(words[3]);
  const auto after = parse_integer(words[4]);
  if (kind == kKinds.end() || !before || !after) return std::nullopt;
  Intent intent{static_cast<Intent::Kind>(kind - kKinds.begin()), path_of(words[1], folder),
                path_of(words[2], folder), *before, *after};
  const bool hides = intent.kind == Intent::Kind::Aside || intent.kind == Intent::Kind::Rename;
  const fs::path hidden = intent.kind == Intent::Kind::Aside ? intent.path : intent.aside;
  if (hides && !is_staged_name(hidden.filename().native())) return std::nullopt;
  return intent;
}

bool stays_within(const Intent& intent, const std::vector<std::string>& folders) {
  const auto is_inside = [&](const std::string& path) {
    const std::string real = child_of(real_path(parent_of(path)), name_of(path)) + '/';
    return std::ranges::any_of(folders, [&](const std::string& folder) {
      return real.starts_with(child_of(real_path(folder), ""));
    });
  };
  return folders.empty() ||
         (is_inside(intent.path) && (intent.aside.empty() || is_inside(intent.aside)));
}

Blame settling(const std::string& path) {
  return Blame::trying("settle what a run left unfinished at", path);
}

void undo_append(const Intent& append, const std::string& journal) {
  const Volume& volume = volume_of(append.path);
  const auto now = volume.info(append.path);
  if (!now || now->size < append.size_before) return;
  if (now->size > append.size_after) {
    throw Error("unfinished_run", "a killed run added to {}, and so has another since", append.path)
        .at({append.path})
        .help(message("take out the killed run's lines, from byte {} to {} at most, and delete {}",
                      std::max<int64_t>(append.size_before, 0), append.size_after, journal));
  }
  if (append.size_before < 0) {
    volume.unlink(append.path, settling(append.path));
  } else {
    volume.truncate(append.path, append.size_before, settling(append.path));
  }
}

/// What is gone already was dealt with before a crash.
void finish(const std::vector<Intent>& intents) {
  for (const Intent& intent : intents) {
    if (intent.kind == Intent::Kind::Rename) {
      volume_of(intent.path).move(intent.aside, intent.path, settling(intent.path));
    } else if (intent.kind == Intent::Kind::Remove) {
      volume_of(intent.path).unlink(intent.path, settling(intent.path));
    }
  }
}

void clear_away(const std::vector<Intent>& intents, bool committed, const std::string& journal) {
  for (const Intent& intent : intents | std::views::reverse) {
    if (intent.kind == Intent::Kind::Aside) {
      quietly([&] { volume_of(intent.path).remove_tree(intent.path); });
    } else if (!committed && intent.kind == Intent::Kind::Append) {
      undo_append(intent, journal);
    } else if (!committed && intent.kind == Intent::Kind::Folder) {
      volume_of(intent.path).drop_folder(intent.path);
    }
  }
}

}  // namespace

Journal::Journal(const std::string& path)
    : path_(real_path(path)), ledger_(volume_of(path).start_ledger(path)) {
  ledger_->add(message("{}\n", kFirstLine));
}

void Journal::record(const Intent& intent) {
  const std::string folder = parent_of(path_);
  ledger_->add(message("{}\t{}\t{}\t{}\t{}\n", kKinds[static_cast<size_t>(intent.kind)],
                       spelled(intent.path, folder), spelled(intent.aside, folder),
                       intent.size_before, intent.size_after));
  // Nothing comes of the others before the commit.
  if (intent.kind != Intent::Kind::Rename && intent.kind != Intent::Kind::Remove) ledger_->flush();
}

void Journal::sync() { ledger_->sync(); }

void Journal::commit() {
  // Pages reach the disk in any order, so the intents go first.
  sync();
  ledger_->add(message("{}\n", kCommit));
  sync();
}

bool Journal::recover(const std::string& path, const std::vector<std::string>& within) {
  const Volume& volume = volume_of(path);
  volume.seal_ledger(path);
  if (!volume.exists(path)) return false;
  const std::string folder = parent_of(real_path(path));
  const std::string text = volume.read_whole(path);
  // What follows the last line end was cut off, and so never acted on.
  std::vector<std::string> lines;
  if (const size_t end = text.rfind('\n'); end != std::string::npos) {
    lines = split(text.substr(0, end), "\n");
    if (lines.empty() || lines[0] != kFirstLine) throw unreadable(path, 1);
  }
  const bool committed = !lines.empty() && lines.back() == kCommit;
  if (committed) lines.pop_back();

  std::vector<Intent> intents;
  std::set<std::string> changed;
  for (size_t index = 1; index < lines.size(); ++index) {
    const auto intent = parse_intent(lines[index], folder);
    if (!intent || !stays_within(*intent, within)) throw unreadable(path, index + 1);
    changed.insert(parent_of(intent->path));
    intents.push_back(*intent);
  }
  if (committed) finish(intents);
  clear_away(intents, committed, path);
  for (const std::string& each : changed) volume_of(each).sync_folder(each);
  volume.unlink(path, settling(path));
  volume.sync_folder(folder);
  return true;
}

}  // namespace decant::files
