#include "entries/files/file_work.h"
#include "entries/files/tally.h"

namespace decant {
namespace {

void refuse_the_root(const std::string& path) {
  const std::string real = files::file_system_of(path).real_path(path);
  if (real == "/" || files::child_of(real, "") == files::root_uri_of(real)) {
    throw Error("bad_option", "{} is the root folder, where decant deletes nothing", path);
  }
}

struct DeleteFileOptions {
  Text path;
  bool must_exist = false;
};

void declare_file(DeleteFileOptions& file, Options& options) {
  options.text(file.path, "path")
      .xml("filename")
      .role(Role::Path)
      .required()
      .help("A file, or an empty folder.");
  options.flag(file.must_exist, "fail_if_missing")
      .xml("fail_if_file_not_exists")
      .help("Fails when it is not there.");
}

void run_file(const DeleteFileOptions& options, EntryContext& context, Result& result) {
  const std::string path = FileWork(context, result, true).path(options.path);
  result.success = files::delete_file(path) || !options.must_exist;
  if (!result.success) context.log().write(LogLevel::Error, "There is no file " + path);
}

void describe_file(EntrySpec<DeleteFileOptions>& entry) {
  entry.name = "delete_file";
  entry.kettle = "DELETE_FILE";
  entry.summary = "Deletes one file.";
  entry.example = "- delete_file: in/ready.flag";
  entry.side_effects = true;
  entry.implement(declare_file, run_file);
  describe_file_entry(entry);
}

struct DeleteFilesOptions {
  std::vector<FilesAt> places;
  bool subfolders = false;
  bool from_rows = false;
};

void declare_files(DeleteFilesOptions& files, Options& options) {
  options.list(files.places, "files", declare_files_at)
      .xml("fields/field")
      .help("What to delete. Folders themselves stay, and what is missing is no error.");
  options.flag(files.subfolders, "subfolders")
      .xml("include_subfolders")
      .help("Deletes in the folders inside too.");
  options.flag(files.from_rows, "from_rows")
      .xml("arg_from_previous")
      .help("Takes each path and pattern from the first two fields of the result's rows.");
}

void run_files(const DeleteFilesOptions& options, EntryContext& context, Result& result) {
  const FileWork work(context, result, true);
  for (const Batch& batch : result.rows) {
    // With a path alone, all of a folder's files would go.
    if (options.from_rows && !batch.empty() && batch.schema()->size() < 2) {
      throw Error("bad_option", "the result's rows need two fields: a path and a pattern");
    }
  }
  std::vector<std::pair<std::string, std::string>> places;
  for (const FilesAt& place : listed_or_from_rows(options.places, options.from_rows, work)) {
    if (trim(place.path.raw).empty()) continue;
    places.emplace_back(work.path(place.path), work.text(place.matching));
    refuse_the_root(places.back().first);
  }
  Tally tally(context);
  for (const auto& [path, matching] : places) {
    tally.attempt([&] {
      const auto place = files::find_info(path);
      if (!place) return;
      for (const auto& file : listed_files(*place, matching, options.subfolders, context)) {
        work.remove(file.path);
        tally.count_done();
      }
    });
  }
  context.log().basic("Deleted " + counted(tally.done(), "file"));
  tally.conclude(result);
}

void describe_files(EntrySpec<DeleteFilesOptions>& entry) {
  entry.name = "delete_files";
  entry.kettle = "DELETE_FILES";
  entry.summary = "Deletes files, or those of a folder whose names match.";
  entry.example = "- delete_files: [{path: work, matching: '.*\\.tmp'}]";
  entry.side_effects = true;
  entry.implement(declare_files, run_files);
  describe_file_entry(entry);
}

struct DeleteFoldersOptions {
  std::vector<Text> folders;
  bool from_rows = false;
  SuccessRule rule;
};

void declare_folder(Text& path, Options& options) {
  options.text(path, "path").xml("name").role(Role::Folder).help("A missing one is no error.");
}

void declare_folders(DeleteFoldersOptions& folders, Options& options) {
  options.list(folders.folders, "folders", declare_folder)
      .xml("fields/field")
      .help("What to delete.");
  options.flag(folders.from_rows, "from_rows")
      .xml("arg_from_previous")
      .help("Takes each folder from the first field of the result's rows.");
  declare_success_rule(folders.rule, "limit_folders", options);
}

std::vector<std::string> folders_of(const DeleteFoldersOptions& options, const FileWork& work) {
  std::vector<std::string> paths;
  if (options.from_rows) {
    for (const auto& row : work.rows(1)) {
      if (!trim(row[0]).empty()) paths.push_back(work.context().local_path(row[0]));
    }
    return paths;
  }
  for (const Text& folder : options.folders) {
    if (!trim(folder.raw).empty()) paths.push_back(work.path(folder));
  }
  return paths;
}

void run_folders(const DeleteFoldersOptions& options, EntryContext& context, Result& result) {
  Tally tally(options.rule, context);
  for (const std::string& path : folders_of(options, FileWork(context, result, true))) {
    tally.attempt([&] {
      refuse_the_root(path);
      if (files::find_info(path)) {
        files::require_folder(path, false);
        files::file_system_of(path).remove_tree(path);
        context.log().basic("Deleted " + path);
      }
      tally.count_done();
    });
  }
  result.counts.deleted = tally.done();
  tally.conclude(result);
}

void describe_folders(EntrySpec<DeleteFoldersOptions>& entry) {
  entry.name = "delete_folders";
  entry.kettle = "DELETE_FOLDERS";
  entry.summary = "Deletes folders with all that they hold. It never follows a link.";
  entry.example = "- delete_folders: ['work/${DAY}']";
  entry.side_effects = true;
  entry.implement(declare_folders, run_folders);
  describe_file_entry(entry);
}

const bool registered = register_entry(describe_file) && register_entry(describe_files) &&
                        register_entry(describe_folders);

}  // namespace
}  // namespace decant
