#include "files/journal.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <ranges>
#include <set>

#include "base/diagnostic.h"
#include "base/file_text.h"
#include "files/staging.h"

namespace decant::files {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFirstLine = "decant journal 1";
constexpr std::string_view kCommit = "commit";
constexpr std::array<std::string_view, 5> kKinds = {"aside", "folder", "append", "rename",
                                                    "remove"};
constexpr size_t kWords = 5;

std::string spelled(const fs::path& path, const fs::path& folder) {
  if (path.empty()) return {};
  const std::string text = replace_all(path.lexically_relative(folder).native(), "%", "%25");
  return replace_all(replace_all(text, "\t", "%09"), "\n", "%0A");
}

std::string path_of(std::string_view word, const fs::path& folder) {
  if (word.empty()) return {};
  const std::string text = replace_all(replace_all(word, "%0A", "\n"), "%09", "\t");
  const fs::path path = (folder / replace_all(text, "%25", "%")).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

Error unreadable(const std::string& journal, size_t line) {
  return Error("bad_journal", "cannot understand what an unfinished run left in {}", journal)
      .at({journal, static_cast<int64_t>(line)})
      .help("if a newer version of decant wrote it, let that one finish");
}

std::optional<Intent> parse_intent(std::string_view line, const fs::path& folder) {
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
  const auto is_inside = [&](const fs::path& path) {
    const std::string real = fs::weakly_canonical(path.parent_path()) / path.filename() / "";
    return std::ranges::any_of(folders, [&](const std::string& folder) {
      return real.starts_with((fs::weakly_canonical(fs::absolute(folder)) / "").native());
    });
  };
  return folders.empty() ||
         (is_inside(intent.path) && (intent.aside.empty() || is_inside(intent.aside)));
}

/// What is gone already was dealt with before a crash.
void check(int result, const std::string& path) {
  if (result == 0 || errno == ENOENT) return;
  throw errno_error(message("cannot settle what a run left unfinished at {}", path), errno)
      .at({path});
}

void undo_append(const Intent& append, const std::string& journal) {
  struct stat now{};
  if (::stat(append.path.c_str(), &now) != 0 || now.st_size < append.size_before) return;
  if (now.st_size > append.size_after) {
    throw Error("unfinished_run", "a killed run added to {}, and so has another since", append.path)
        .at({append.path})
        .help(message("take out the killed run's lines, from byte {} to {} at most, and delete {}",
                      std::max<int64_t>(append.size_before, 0), append.size_after, journal));
  }
  if (append.size_before < 0) {
    check(::unlink(append.path.c_str()), append.path);
    return;
  }
  const Descriptor file(::open(append.path.c_str(), O_WRONLY | O_CLOEXEC));
  check(file.is_open() ? ::ftruncate(file.number(), append.size_before) : -1, append.path);
  ::fsync(file.number());
}

void finish(const std::vector<Intent>& intents) {
  for (const Intent& intent : intents) {
    if (intent.kind == Intent::Kind::Rename) {
      check(::rename(intent.aside.c_str(), intent.path.c_str()), intent.path);
    } else if (intent.kind == Intent::Kind::Remove) {
      check(::unlink(intent.path.c_str()), intent.path);
    }
  }
}

void clear_away(const std::vector<Intent>& intents, bool committed, const std::string& journal) {
  for (const Intent& intent : intents | std::views::reverse) {
    if (intent.kind == Intent::Kind::Aside) {
      std::error_code ignored;
      fs::remove_all(intent.path, ignored);
    } else if (!committed && intent.kind == Intent::Kind::Append) {
      undo_append(intent, journal);
    } else if (!committed && intent.kind == Intent::Kind::Folder) {
      ::rmdir(intent.path.c_str());
    }
  }
}

}  // namespace

void sync_folder(const std::string& folder) {
  ::fsync(Descriptor(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)).number());
}

Journal::Journal(const std::string& path)
    : path_(fs::weakly_canonical(fs::absolute(path))),
      file_(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666)) {
  if (!file_.is_open()) throw errno_error(message("cannot write {}", path), errno).at({path});
  write(kFirstLine);
}

void Journal::write(std::string_view line) {
  const std::string text = message("{}\n", line);
  const ssize_t written = ::write(file_.number(), text.data(), text.size());
  if (written == static_cast<ssize_t>(text.size())) return;
  throw errno_error(message("cannot write {}", path_), written < 0 ? errno : ENOSPC).at({path_});
}

void Journal::record(const Intent& intent) {
  const fs::path folder = fs::path(path_).parent_path();
  write(message("{}\t{}\t{}\t{}\t{}", kKinds[static_cast<size_t>(intent.kind)],
                spelled(intent.path, folder), spelled(intent.aside, folder), intent.size_before,
                intent.size_after));
}

void Journal::sync() {
  if (::fsync(file_.number()) != 0) {
    throw errno_error(message("cannot write {}", path_), errno).at({path_});
  }
  sync_folder(fs::path(path_).parent_path());
}

void Journal::commit() {
  // Pages reach the disk in any order, so the intents go first.
  sync();
  write(kCommit);
  sync();
}

bool Journal::recover(const std::string& path, const std::vector<std::string>& within) {
  if (::access(path.c_str(), F_OK) != 0) return false;
  const fs::path folder = fs::weakly_canonical(fs::absolute(path)).parent_path();
  const std::string text = read_whole_file(path);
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
    changed.insert(fs::path(intent->path).parent_path());
    intents.push_back(*intent);
  }
  if (committed) finish(intents);
  clear_away(intents, committed, path);
  for (const std::string& each : changed) sync_folder(each);
  check(::unlink(path.c_str()), path);
  sync_folder(folder);
  return true;
}

}  // namespace decant::files
