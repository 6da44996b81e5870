#include <algorithm>

#include "entries/files/file_work.h"
#include "entries/files/stamp.h"
#include "entries/files/tally.h"
#include "files/zip_reader.h"
#include "values/calendar.h"

namespace decant {
namespace {

constexpr size_t kMostEntries = 1'000'000;
constexpr int64_t kAlwaysAllowedBytes = int64_t{1} << 30;
constexpr int64_t kMostExpansion = 500;

enum class IfExists {
  Skip,
  Overwrite,
  Rename,
  Fail,
  Different,
  Equal,
  Larger,
  AtLeast,
  Smaller,
  AtMost
};
constexpr Choice kIfExists[] = {
    {IfExists::Overwrite, "overwrite", "OVERWRITE"},
    {IfExists::Skip, "skip", "SKIP"},
    {IfExists::Rename, "unique_name", "UNIQ"},
    {IfExists::Fail, "fail", "FAIL"},
    {IfExists::Different, "if_size_differs", "OVERWRITE_DIFF_SIZE"},
    {IfExists::Equal, "if_same_size", "OVERWRITE_EQUAL_SIZE"},
    {IfExists::Larger, "if_larger", "OVERWRITE_ZIP_BIG"},
    {IfExists::AtLeast, "if_not_smaller", "OVERWRITE_ZIP_BIG_EQUAL"},
    {IfExists::Smaller, "if_smaller", "OVERWRITE_ZIP_BIG_SMALL"},
    {IfExists::AtMost, "if_not_larger", "OVERWRITE_ZIP_BIG_SMALL_EQUAL"},
};

struct UnzipOptions {
  FilesAt source;
  Text folder;
  Text matching;
  Text except;
  bool own_folder = false;
  bool create_folder = true;
  IfExists if_exists = IfExists::Overwrite;
  Stamp stamp;
  bool stamp_is_original = false;
  bool keep_times = true;
  Afterwards afterwards = Afterwards::Keep;
  Text move_to;
  bool create_move_to = true;
  bool add_to_result = false;
  bool from_rows = false;
  SuccessRule rule;
};

void declare(UnzipOptions& unzip, Options& options) {
  options.text(unzip.source.path, "from")
      .xml("zipfilename")
      .role(Role::Path)
      .help("An archive, or a folder of them.");
  options.text(unzip.folder, "to")
      .xml("targetdirectory")
      .role(Role::Folder)
      .required()
      .help("The folder. Nothing is ever written outside it.");
  options.text(unzip.source.matching, "archives_matching")
      .xml("wildcardSource")
      .help("A regular expression for the archives' names; in Kettle's files, for whole paths.");
  options.text(unzip.matching, "matching")
      .xml("wildcard")
      .help("The same for paths in the archive; in Kettle's files, for zip:file:///a.zip!/b.csv.");
  options.text(unzip.except, "except")
      .xml("wildcardexclude")
      .help("The same, for files to leave out.");
  options.flag(unzip.own_folder, "own_folder")
      .xml("rootzip")
      .help("Unpacks each archive into a folder of its name.");
  options.flag(unzip.create_folder, "create_folder")
      .xml("createfolder")
      .help("Creates the folder if need be.");
  options.choice(unzip.if_exists, "if_exists", kIfExists)
      .xml("iffileexists")
      .absent("SKIP")
      .forgiving()
      .help("When a file is there already. Those with `if` overwrite by the new file's size.");
  declare_archive_stamp(unzip.stamp, options);
  options.flag(unzip.stamp_is_original, "date_from_archive")
      .xml("addOriginalTimestamp")
      .help("The date in the name is the file's own, not today's.");
  options.flag(unzip.keep_times, "keep_times")
      .xml("setOriginalModificationDate")
      .help("Gives each file the time that it has in the archive.");
  options.choice(unzip.afterwards, "afterwards", kAfterwardsChoices)
      .xml("afterunzip")
      .forgiving()
      .help("What becomes of an archive that was unpacked without an error.");
  options.text(unzip.move_to, "move_to")
      .xml("movetodirectory")
      .role(Role::Folder)
      .help("The folder that it moves to.");
  options.flag(unzip.create_move_to, "create_move_to")
      .xml("create_move_to_directory")
      .help("Creates that folder if need be.");
  options.flag(unzip.add_to_result, "add_to_result")
      .xml("addfiletoresult")
      .help("Names the unpacked files in the result.");
  options.flag(unzip.from_rows, "from_rows")
      .xml("isfromprevious")
      .help("Takes `from` and `archives_matching` from the first fields of the result's rows.");
  declare_success_rule(unzip.rule, "nr_limit", options);
}

/// An entry's path below the folder. Windows' tools may write backslashes.
std::string relative_path(const files::FileInfo& entry, const files::FileInfo& archive) {
  std::vector<std::string> parts = split(replace_all(entry.path, "\\", "/"), "/");
  std::erase(parts, "");
  std::erase(parts, ".");
  if (std::ranges::count(parts, "..") > 0) {
    throw Error("bad_archive", "{} holds {}, which could lead out of the folder", archive.path,
                quoted_value(entry.path));
  }
  return join(parts, "/");
}

void check_limits(const std::vector<files::FileInfo>& entries, const files::FileInfo& archive) {
  if (entries.size() > kMostEntries) {
    throw Error("limit", "{} holds more than {}", archive.path, counted(kMostEntries, "file"));
  }
  int64_t room = std::max(kAlwaysAllowedBytes, archive.size * kMostExpansion);
  for (const files::FileInfo& entry : entries) {
    room -= entry.size;
    if (room >= 0) continue;
    throw Error("limit", "{} would unpack to more than 1 GB and {} times its size", archive.path,
                kMostExpansion)
        .help("if you trust it, unpack it with a shell command");
  }
}

/// A link in the folder may not lead a file out of it.
void check_stays_inside(const std::string& path, const std::string& folder) {
  const files::FileSystem& system = files::file_system_of(folder);
  const std::string inside = files::child_of(system.real_path(folder), "");
  const std::string real = system.real_path(path);
  if (files::child_of(real, "").starts_with(inside) && !system.is_link(real)) return;
  throw Error("bad_archive", "a link leads {} out of the folder {}", path, folder);
}

bool replaces(IfExists if_exists, int64_t size, const files::FileInfo& old) {
  switch (if_exists) {
    case IfExists::Skip:
      return false;
    case IfExists::Fail:
      throw Error("file_exists", "{} is there already", old.path);
    case IfExists::Different:
      return size != old.size;
    case IfExists::Equal:
      return size == old.size;
    case IfExists::Larger:
      return size > old.size;
    case IfExists::AtLeast:
      return size >= old.size;
    case IfExists::Smaller:
      return size < old.size;
    case IfExists::AtMost:
      return size <= old.size;
    default:
      return true;
  }
}

class Unpacking {
 public:
  Unpacking(files::FileInfo archive, const UnzipOptions& options, FileWork& work)
      : archive_(std::move(archive)),
        reader_(archive_.path),
        options_(options),
        work_(work),
        scope_(work.context()) {}

  /// Looks at every entry before it writes any.
  void into(const std::string& top) {
    const std::vector<files::FileInfo>& entries = reader_.entries();
    check_limits(entries, archive_);
    const std::string name = archive_.name();
    const std::string folder =
        options_.own_folder ? files::child_of(top, name.substr(0, name.rfind('.'))) : top;
    const files::NameFilter filter(work_.text(options_.matching), work_.text(options_.except));
    std::vector<std::pair<size_t, std::string>> targets;
    for (size_t i = 0; i < entries.size(); ++i) {
      const std::string relative = relative_path(entries[i], archive_);
      std::string path = files::child_of(folder, relative);
      if (!is_folder(entries[i])) {
        const std::string uri = message("zip:{}!/{}", files::uri_of(archive_.path), relative);
        if (!filter.wants(scope_.conventions().kettle ? uri : relative)) continue;
        const Timestamp own = Timestamp::from_millis(entries[i].modified_millis);
        path = options_.stamp.applied(path, options_.stamp_is_original ? own : now(), scope_);
      }
      check_stays_inside(path, top);
      targets.emplace_back(i, std::move(path));
    }
    files::require_folder(folder, true);
    for (const auto& [index, path] : targets) unpack(index, path);
  }

 private:
  static bool is_folder(const files::FileInfo& entry) {
    return entry.is_folder || entry.path.ends_with('\\');
  }

  void unpack(size_t index, std::string path) {
    const files::FileInfo& entry = reader_.entries()[index];
    if (is_folder(entry)) return files::require_folder(path, true);
    if (const auto old = files::find_info(path)) {
      if (!replaces(options_.if_exists, entry.size, *old)) return;
      if (options_.if_exists == IfExists::Rename) {
        const Stamp unique{.format = "_yyyyMMdd_HHmmssSSS"};
        path = unused_name([&](Timestamp at) { return unique.applied(path, at, scope_); });
      } else if (!written_.insert(path).second || files::is_same_file(path, archive_.path)) {
        throw Error("written_twice", "{} holds {} twice, or its own name", archive_.path, path);
      }
    }
    written_.insert(path);
    files::require_folder(files::parent_of(path), true);
    const auto file = files::create_file(path);
    files::read_blocks(*reader_.open(index), scope_.stop(),
                       [&](std::string_view block) { file->write(block); });
    file->close();
    if (options_.keep_times) files::file_system_of(path).set_modified(path, entry.modified_millis);
    if (options_.add_to_result) work_.add_to_result(path);
  }

  files::FileInfo archive_;
  files::ZipReader reader_;
  const UnzipOptions& options_;
  FileWork& work_;
  const Scope& scope_;
  std::set<std::string> written_;
};

std::vector<files::Found> archives_at(const FilesAt& place, const FileWork& work) {
  const files::FileInfo source = files::existing_info(work.path(place.path));
  std::vector<files::Found> archives = files::files_at(source, "", {});
  if (!source.is_folder) return archives;
  const files::NameFilter filter(work.text(place.matching));
  const bool by_path = work.context().conventions().kettle;
  std::erase_if(archives, [&](const files::Found& file) {
    return !filter.wants(by_path ? file.path : file.name());
  });
  return archives;
}

void run(const UnzipOptions& options, EntryContext& context, Result& result) {
  FileWork work(context, result, options.afterwards != Afterwards::Keep);
  const auto places = listed_or_from_rows({options.source}, options.from_rows, work);
  if (places.empty() && context.conventions().kettle) {
    throw Error("missing_file", "the result has no rows, so there is no archive to unpack");
  }
  const std::string folder = work.folder(options.folder, options.create_folder);
  const std::string move_to = options.afterwards == Afterwards::Move
                                  ? work.folder(options.move_to, options.create_move_to)
                                  : "";
  Tally tally(options.rule, context);
  for (const FilesAt& place : places) {
    std::vector<files::Found> archives;
    tally.attempt([&] { archives = archives_at(place, work); });
    for (const files::Found& archive : archives) {
      tally.attempt([&] {
        Unpacking(archive, options, work).into(folder);
        context.log().basic("Unpacked " + archive.path);
        dispose_of(archive.path, options.afterwards, move_to, work);
        tally.count_done();
      });
    }
  }
  result.counts.written = tally.done();
  tally.conclude(result);
}

void describe(EntrySpec<UnzipOptions>& entry) {
  entry.name = "unzip";
  entry.kettle = "UNZIP";
  entry.summary = "Unpacks zip archives into a folder.";
  entry.example = "- unzip: {from: in/orders.zip, to: work}";
  entry.side_effects = true;
  entry.implement(declare, run);
  describe_file_entry(entry);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
