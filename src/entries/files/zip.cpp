#include <algorithm>

#include "entries/files/file_work.h"
#include "entries/files/stamp.h"
#include "files/zip_reader.h"
#include "files/zip_writer.h"
#include "values/calendar.h"
#include "values/date_pattern.h"

namespace decant {
namespace {

/// zlib's levels.
enum class Level { None = 0, Default = -1, Best = 9, Fast = 1 };
enum class IfExists { Overwrite, Rename, Append, Skip, Fail };

constexpr Choice kLevels[] = {{Level::Default, "default", "1"},
                              {Level::None, "none", "0"},
                              {Level::Best, "best", "2"},
                              {Level::Fast, "fast", "3"}};
constexpr Choice kIfExists[] = {
    {IfExists::Overwrite, "overwrite", "-1"},
    {IfExists::Rename, "unique_name", "0"},
    {IfExists::Append, "append", "1"},
    {IfExists::Skip, "skip", "2"},
    {IfExists::Fail, "fail", "3"},
};

struct Order {
  Text source;
  Text matching;
  Text except;
  Text archive;
};

struct ZipOptions {
  Order order;
  bool subfolders = false;
  Level level = Level::Default;
  IfExists if_exists = IfExists::Fail;
  Stamp stamp;
  bool create_folder = true;
  Afterwards afterwards = Afterwards::Keep;
  Text move_to;
  bool create_move_to = true;
  bool add_to_result = false;
  bool from_rows = false;
  Text depth;
};

void declare(ZipOptions& zip, Options& options) {
  options.text(zip.order.source, "from")
      .xml("sourcedirectory")
      .role(Role::Path)
      .help("A file, or a folder whose files are meant.");
  options.text(zip.order.archive, "to").xml("zipfilename").role(Role::Path).help("The archive.");
  options.text(zip.order.matching, "matching")
      .xml("wildcard")
      .help(
          "A regular expression for names; in Kettle's files with `subfolders`, for whole paths.");
  options.text(zip.order.except, "except")
      .xml("wildcardexclude")
      .help("The same, for files to leave out.");
  options.flag(zip.subfolders, "subfolders")
      .xml("include_subfolders")
      .help("Takes the files of the folders inside too.");
  options.choice(zip.level, "compression", kLevels)
      .xml("compressionrate")
      .forgiving()
      .help("Trades time for size.");
  options.choice(zip.if_exists, "if_exists", kIfExists)
      .xml("ifzipfileexists")
      .absent("-1")
      .help("When the archive is there already.");
  declare_archive_stamp(zip.stamp, options);
  options.flag(zip.create_folder, "create_folder")
      .xml("createparentfolder")
      .help("Creates the archive's folder if need be.");
  options.choice(zip.afterwards, "afterwards", kAfterwardsChoices)
      .xml("afterzip")
      .forgiving()
      .help("What becomes of the files once the archive is complete.");
  options.text(zip.move_to, "move_to")
      .xml("movetodirectory")
      .role(Role::Folder)
      .help("The folder that they move to.");
  options.flag(zip.create_move_to, "create_move_to")
      .xml("createMoveToDirectory")
      .help("Creates that folder if need be.");
  options.flag(zip.add_to_result, "add_to_result")
      .xml("addfiletoresult")
      .help("Names the archive in the result.");
  options.flag(zip.from_rows, "from_rows")
      .xml("isfromprevious")
      .help("Takes `from`, `matching`, `except` and `to` from the fields of the result's rows.");
  options.text(zip.depth, "depth")
      .xml("stored_source_path_depth")
      .help("For a single file from a row: how many parts of its path to keep; 0 for all.");
}

std::string last_parts(const std::string& path, const ZipOptions& options, const Scope& scope) {
  // Kettle's dialog writes "2 : work/file.txt".
  const int64_t depth = parse_integer(split(scope.resolve(options.depth), ":").front()).value_or(1);
  std::vector<std::string> parts = split(path, "/");
  std::erase(parts, "");
  if (depth > 0 && depth < std::ssize(parts)) parts.erase(parts.begin(), parts.end() - depth);
  return join(parts, "/");
}

std::vector<files::Found> members_of(const files::FileInfo& source, const Order& order,
                                     const ZipOptions& options, const FileWork& work) {
  if (!source.is_folder) {
    return {{source,
             options.from_rows ? last_parts(source.path, options, work.context()) : source.name()}};
  }
  const files::NameFilter filter(work.text(order.matching), work.text(order.except));
  const bool kettle = work.context().conventions().kettle;
  const files::Walk how{options.subfolders, options.afterwards == Afterwards::Keep};
  std::vector<files::Found> members = files::files_at(source, "", how);
  const bool holds_files = !members.empty();
  std::erase_if(members, [&](const files::Found& file) {
    return !filter.wants(kettle && options.subfolders ? file.path : file.name());
  });
  // Here Kettle writes an empty archive.
  if (!members.empty() || (kettle && holds_files && !options.subfolders)) return members;
  throw Error("missing_file", "{} holds no file to zip", source.path);
}

void write_archive(const std::string& path, bool append, const std::vector<files::Found>& members,
                   Level level, const std::stop_token& stop) {
  files::ZipWriter writer(files::create_file(path), static_cast<int>(level));
  const auto add = [&](const std::string& name, int64_t time, files::ByteSource& source) {
    writer.start(name, time);
    files::read_blocks(source, stop, [&](std::string_view block) { writer.write(block); });
  };
  if (append) {
    const files::ZipReader old(path);
    for (size_t i = 0; i < old.entries().size(); ++i) {
      add(old.entries()[i].path, old.entries()[i].modified_millis, *old.open(i));
    }
  }
  for (const files::Found& file : members) {
    add(file.relative, file.modified_millis, *files::file_system_of(file.path).open(file.path));
  }
  writer.close();
}

std::string other_name(std::string path, const Scope& scope) {
  if (to_lower(path).ends_with(".zip")) path.resize(path.size() - 4);
  // Kettle puts the day before the month, and counts twelve hours.
  const DatePattern pattern(
      scope.conventions().kettle ? "yyyyddMM_hhmmssSSS" : "yyyyMMdd_HHmmssSSS",
      {.zone = Zone(scope.conventions().zone)});
  return unused_name([&](Timestamp at) { return message("{}_{}.zip", path, pattern.print(at)); });
}

void pack(const Order& order, const ZipOptions& options, FileWork& work) {
  const Scope& scope = work.context();
  const std::string move_to = options.afterwards == Afterwards::Move
                                  ? work.folder(options.move_to, options.create_move_to)
                                  : "";
  const files::FileInfo source = files::existing_info(work.path(order.source));
  std::string path = work.path(order.archive);
  if (!options.from_rows) path = options.stamp.applied(path, now(), scope);
  const IfExists if_exists = files::find_info(path) ? options.if_exists : IfExists::Overwrite;
  if (if_exists == IfExists::Fail) {
    throw Error("file_exists", "{} is there already", path)
        .help("choose what should happen with `if_exists`");
  }
  if (if_exists == IfExists::Skip) {
    scope.log().basic(path + " is there already, and stays as it is");
  } else {
    if (if_exists == IfExists::Rename) path = other_name(path, scope);
    std::vector<files::Found> members = members_of(source, order, options, work);
    const auto is_archive = [&](const auto& file) { return files::is_same_file(file.path, path); };
    if (std::erase_if(members, is_archive) > 0 && members.empty()) {
      throw Error("missing_file", "there is no file to zip but {} itself", path);
    }
    files::require_folder(files::parent_of(path), options.create_folder);
    write_archive(path, if_exists == IfExists::Append, members, options.level, scope.stop());
    scope.log().basic(message("Zipped {} into {}", counted(members.size(), "file"), path));
    for (const files::Found& file : members) {
      if (options.afterwards != Afterwards::Keep) files::require_unchanged(file);
      dispose_of(file.path, options.afterwards, move_to, work);
    }
  }
  if (options.add_to_result) work.add_to_result(path);
}

void run(const ZipOptions& options, EntryContext& context, Result& result) {
  FileWork work(context, result, options.afterwards != Afterwards::Keep);
  if (options.from_rows) {
    for (const auto& row : work.rows(4)) pack({row[0], row[1], row[2], row[3]}, options, work);
  } else {
    pack(options.order, options, work);
  }
  result.success = true;
}

void describe(EntrySpec<ZipOptions>& entry) {
  entry.name = "zip";
  entry.kettle = "ZIP_FILE";
  entry.summary = "Puts files into a zip archive.";
  entry.example = "- zip: {from: out, to: archive/out.zip, add_date: true}";
  entry.side_effects = true;
  entry.implement(declare, run);
  describe_file_entry(entry);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
