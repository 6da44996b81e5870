#include "entries/files/file_work.h"
#include "entries/files/stamp.h"
#include "entries/files/tally.h"
#include "sdk/doubtful_files.h"
#include "values/calendar.h"

namespace decant {
namespace {

struct AddOptions {
  std::vector<FilesAt> places;
  bool subfolders = false;
  bool from_rows = false;
  bool clear = false;
};

void declare_add(AddOptions& add, Options& options) {
  options.list(add.places, "files", declare_files_at)
      .xml("fields/field")
      .help("What to name. A missing path is an error.");
  options.flag(add.subfolders, "subfolders")
      .xml("include_subfolders")
      .help("Searches the folders inside too.");
  options.flag(add.from_rows, "from_rows")
      .xml("arg_from_previous")
      .help("Takes each path and pattern from the first two fields of the result's rows.");
  options.flag(add.clear, "clear")
      .xml("delete_all_before")
      .help("First forgets the files that the result names.");
}

void run_add(const AddOptions& options, EntryContext& context, Result& result) {
  // A later entry may delete or move all that this one names.
  FileWork work(context, result, true);
  Tally tally(context);
  if (options.clear) result.files.clear();
  for (const FilesAt& place : listed_or_from_rows(options.places, options.from_rows, work)) {
    tally.attempt([&] {
      const files::FileInfo found = files::existing_info(work.path(place.path));
      const std::string matching = work.text(place.matching);
      for (const auto& file : listed_files(found, matching, options.subfolders, context)) {
        work.add_to_result(file.path);
      }
    });
  }
  tally.conclude(result);
}

void describe_add(EntrySpec<AddOptions>& entry) {
  entry.name = "add_result_files";
  entry.kettle = "ADD_RESULT_FILENAMES";
  entry.summary = "Names files in the result, for later entries to mail, move or send.";
  entry.example = "- add_result_files: [{path: out, matching: '.*\\.xlsx'}]";
  entry.implement(declare_add, run_add);
  describe_file_entry(entry);
}

struct Selection {
  Text matching;
  Text except;
  bool uses_patterns = true;

  files::NameFilter filter(const FileWork& work) const {
    return uses_patterns ? files::NameFilter(work.text(matching), work.text(except))
                         : files::NameFilter();
  }
};

void declare_selection(Selection& selection, Options& options) {
  options.text(selection.matching, "matching")
      .xml("wildcard")
      .help("A regular expression that a file's whole name must match.");
  options.text(selection.except, "except")
      .xml("wildcardexclude")
      .help("A regular expression for names to leave alone.");
  options.flag(selection.uses_patterns, "use_patterns")
      .xml("specify_wildcard")
      .help("False leaves those two unused.");
  options.passes_over("foldername");
}

void run_forget(const Selection& options, EntryContext& context, Result& result) {
  const files::NameFilter filter = options.filter(FileWork(context, result));
  // With patterns, Kettle passes over the files that are gone.
  const bool keeps_missing = options.uses_patterns && context.conventions().kettle;
  std::erase_if(result.files, [&](const ResultFile& file) {
    if (keeps_missing && !files::find_info(file.path)) return false;
    return filter.wants(files::name_of(file.path));
  });
  result.success = true;
}

void describe_forget(EntrySpec<Selection>& entry) {
  entry.name = "forget_result_files";
  entry.kettle = "DELETE_RESULT_FILENAMES";
  entry.summary = "Takes files off the result's list. The files themselves stay.";
  entry.example = "- forget_result_files: '.*\\.tmp'";
  entry.implement(declare_selection, run_forget);
  describe_file_entry(entry);
}

enum class Action { Copy, Move, Delete };
constexpr Choice kActions[] = {{Action::Copy, "copy", "copy"},
                               {Action::Move, "move", "move"},
                               {Action::Delete, "delete", "delete"}};

struct ProcessOptions {
  Action action = Action::Copy;
  Text folder;
  Selection selection;
  Stamp stamp;
  bool overwrite = false;
  bool create_folder = true;
  bool forget_sources = true;
  bool add_to_result = true;
  SuccessRule rule;
};

void declare_process(ProcessOptions& process, Options& options) {
  options.choice(process.action, "action", kActions).help("What to do with each file.");
  options.text(process.folder, "to")
      .xml("destination_folder")
      .role(Role::Folder)
      .help("The folder to copy or move to.");
  declare_selection(process.selection, options);
  declare_stamp(process.stamp, options);
  options.flag(process.overwrite, "overwrite")
      .xml("OverwriteFile")
      .help("Otherwise a name that is taken is an error; Kettle skips that file.");
  options.flag(process.create_folder, "create_folder")
      .xml("CreateDestinationFolder")
      .help("Creates the folder if need be.");
  options.flag(process.forget_sources, "forget_sources")
      .xml("RemovedSourceFilename")
      .help("Takes the old paths off the result's list.");
  options.flag(process.add_to_result, "add_to_result")
      .xml("AddDestinationFilename")
      .help("Names the new files in the result.");
  declare_success_rule(process.rule, "nr_errors_less_than", options);
}

/// False when it is skipped.
bool carry(const ProcessOptions& options, const std::string& from, const std::string& folder,
           FileWork& work) {
  const Scope& scope = work.context();
  const std::string to =
      files::child_of(folder, options.stamp.applied(files::name_of(from), now(), scope));
  if (!options.overwrite && files::find_info(to)) {
    if (!scope.conventions().kettle) throw Error("file_exists", "{} is there already", to);
    scope.log().basic(message("Skipped {}: {} is there already", from, to));
    return false;
  }
  if (options.action == Action::Move) {
    work.move(from, to);
  } else {
    work.copy(from, to);
  }
  if (options.forget_sources) work.drop_from_result(from);
  if (options.add_to_result) work.add_to_result(to);
  return true;
}

void run_process(const ProcessOptions& options, EntryContext& context, Result& result) {
  FileWork work(context, result, options.action != Action::Copy);
  const files::NameFilter filter = options.selection.filter(work);
  for (const ResultFile& file : result.files) {
    const bool goes = options.action != Action::Copy && filter.wants(files::name_of(file.path));
    if (goes) refuse_doubtful(file.path);
  }
  const bool deletes = options.action == Action::Delete;
  const std::string folder = deletes ? "" : work.folder(options.folder, options.create_folder);
  Tally tally(options.rule, context);
  for (const ResultFile& file : result.files) {
    tally.attempt([&] {
      if (!filter.wants(files::existing_info(file.path).name())) return;
      if (deletes) {
        work.remove(file.path);
        work.drop_from_result(file.path);
      }
      if (deletes || carry(options, file.path, folder, work)) tally.count_done();
    });
  }
  result.counts.written = tally.done();
  tally.conclude(result);
}

void describe_process(EntrySpec<ProcessOptions>& entry) {
  entry.name = "process_result_files";
  entry.kettle = "COPY_MOVE_RESULT_FILENAMES";
  entry.summary = "Copies, moves or deletes the files that the result names.";
  entry.example = "- process_result_files: {action: move, to: done}";
  entry.side_effects = true;
  entry.implement(declare_process, run_process);
  describe_file_entry(entry);
}

const bool registered = register_entry(describe_add) && register_entry(describe_forget) &&
                        register_entry(describe_process);

}  // namespace
}  // namespace decant
