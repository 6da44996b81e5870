#include <algorithm>

#include "entries/files/file_work.h"

namespace decant {
namespace {

/// With it, a test that does not hold counts as an error, as before Kettle 5.
bool counts_as_error(const Scope& scope) {
  return scope.variables().is_on("KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES");
}

bool can_be_read(const Text& written, const Scope& scope) {
  const std::string path = scope.path(written);
  const auto found = files::find_info(path);
  const bool is_there = found && found->is_readable;
  if (!is_there) scope.log().basic(message("\"{}\" is not there, or cannot be read", path));
  return is_there;
}

struct FileExistsOptions {
  Text path;
};

void declare_one(FileExistsOptions& file, Options& options) {
  options.text(file.path, "path")
      .xml("filename")
      .role(Role::Path)
      .required()
      .help("A file or a folder.");
}

void run_one(const FileExistsOptions& options, EntryContext& context, Result& result) {
  if (options.path.empty()) throw Error("missing_option", "no file is chosen");
  result.success = can_be_read(options.path, context);
}

void describe_one(EntrySpec<FileExistsOptions>& entry) {
  entry.name = "file_exists";
  entry.kettle = "FILE_EXISTS";
  entry.summary = "Succeeds when a file or folder is there and can be read.";
  entry.example = "- file_exists: in/ready.flag";
  entry.implement(declare_one, run_one);
  describe_file_entry(entry);
}

struct FilesExistOptions {
  std::vector<FileExistsOptions> paths;
};

void declare_item(FileExistsOptions& file, Options& options) {
  options.text(file.path, "path").xml("name").role(Role::Path).help("A file or a folder.");
}

void declare_all(FilesExistOptions& all, Options& options) {
  options.list(all.paths, "paths", declare_item).xml("fields/field").help("What must be there.");
  options.passes_over("filename");
}

void run_all(const FilesExistOptions& options, EntryContext& context, Result& result) {
  const auto missing = std::ranges::count_if(options.paths, [&](const FileExistsOptions& file) {
    return !can_be_read(file.path, context);
  });
  result.success = missing == 0;
  if (counts_as_error(context)) result.errors = missing;
}

void describe_all(EntrySpec<FilesExistOptions>& entry) {
  entry.name = "files_exist";
  entry.kettle = "FILES_EXIST";
  entry.summary = "Succeeds when all of some files or folders are there and can be read.";
  entry.example = "- files_exist: [in/orders.csv, in/lines.csv]";
  entry.implement(declare_all, run_all);
  describe_file_entry(entry);
}

struct EmptyOptions {
  Text folder;
  Text matching;
  bool uses_pattern = true;
  bool subfolders = false;
};

void declare_empty(EmptyOptions& empty, Options& options) {
  options.text(empty.folder, "folder")
      .xml("foldername")
      .role(Role::Folder)
      .required()
      .help("It is an error if this is not there.");
  options.text(empty.matching, "matching")
      .xml("wildcard")
      .help("A regular expression for the names that count.");
  options.flag(empty.uses_pattern, "use_pattern")
      .xml("specify_wildcard")
      .help("False leaves `matching` unused.");
  options.flag(empty.subfolders, "subfolders")
      .xml("include_subfolders")
      .help("Files in the folders inside count too.");
}

void run_empty(const EmptyOptions& options, EntryContext& context, Result& result) {
  const FileWork work(context, result);
  const files::FileInfo folder = files::existing_info(work.folder(options.folder, false));
  const std::string matching = options.uses_pattern ? work.text(options.matching) : "";
  result.success = files::files_at(folder, matching, {options.subfolders}).empty();
  if (!result.success && counts_as_error(context)) result.errors = 1;
}

void describe_empty(EntrySpec<EmptyOptions>& entry) {
  entry.name = "folder_is_empty";
  entry.kettle = "FOLDER_IS_EMPTY";
  entry.summary = "Succeeds when a folder holds no file.";
  entry.example = "- folder_is_empty: {folder: in, matching: '.*\\.csv'}";
  entry.implement(declare_empty, run_empty);
  describe_file_entry(entry);
}

const bool registered =
    register_entry(describe_one) && register_entry(describe_all) && register_entry(describe_empty);

}  // namespace
}  // namespace decant
