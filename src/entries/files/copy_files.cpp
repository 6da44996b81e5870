#include "entries/files/routes.h"

namespace decant {
namespace {

struct CopyOptions {
  Routes routes;
  bool overwrite = true;
  bool remove_sources = false;
};

void declare(CopyOptions& copy, Options& options) {
  declare_routes(copy.routes, "copy_empty_folders", options);
  options.flag(copy.overwrite, "overwrite")
      .xml("overwrite_files")
      .help("False skips a file whose destination is there already.");
  options.flag(copy.remove_sources, "remove_sources")
      .xml("remove_source_files")
      .help("Deletes each file that was copied.");
}

void run(const CopyOptions& options, EntryContext& context, Result& result) {
  FileWork work(context, result, options.remove_sources);
  Tally tally(context);
  const auto copy = [&](const files::FileInfo& source, const std::string& to) {
    if (source.is_folder) return files::require_folder(to, true);
    if (!options.overwrite && files::find_info(to)) {
      return context.log().basic(message("Skipped {}: {} is there already", source.path, to));
    }
    files::require_folder(files::parent_of(to), true);
    if (options.remove_sources) {
      work.move(source.path, to);
    } else {
      work.copy(source.path, to);
    }
    if (options.routes.add_to_result) work.add_to_result(to);
    tally.count_done();
  };
  follow_routes(options.routes, options.remove_sources, work, tally, copy);
  context.log().basic("Copied " + counted(tally.done(), "file"));
  tally.conclude(result);
}

void describe(EntrySpec<CopyOptions>& entry) {
  entry.name = "copy_files";
  entry.kettle = "COPY_FILES|HadoopCopyFilesPlugin";
  entry.summary = "Copies files. Each copy appears whole.";
  entry.example = "- copy_files: [{from: out, to: backup, matching: '.*\\.csv'}]";
  entry.side_effects = true;
  entry.implement(declare, run);
  describe_file_entry(entry);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
