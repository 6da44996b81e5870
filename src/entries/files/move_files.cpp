#include "entries/files/routes.h"
#include "entries/files/stamp.h"
#include "values/calendar.h"

namespace decant {
namespace {

enum class IfExists { Skip, Overwrite, Rename, DeleteSource, MoveAside, Fail };

constexpr Choice kIfExists[] = {
    {IfExists::Fail, "fail", "fail"},
    {IfExists::Skip, "skip", "do_nothing"},
    {IfExists::Overwrite, "overwrite", "overwrite_file"},
    {IfExists::Rename, "unique_name", "unique_name"},
    {IfExists::DeleteSource, "delete_source", "delete_file"},
    {IfExists::MoveAside, "move_aside", "move_file"},
};
constexpr auto kIfExistsAside = std::span(kIfExists).first<4>();

struct MoveOptions {
  Routes routes;
  Stamp stamp;
  IfExists if_exists = IfExists::Fail;
  Text aside_folder;
  bool create_aside_folder = true;
  Stamp aside_stamp;
  IfExists if_exists_aside = IfExists::Fail;
  bool simulate = false;
  SuccessRule rule;
};

void declare_aside(MoveOptions& move, Options& options) {
  options.text(move.aside_folder, "aside_folder")
      .xml("destinationFolder")
      .role(Role::Folder)
      .help("For `move_aside`: where the source goes instead.");
  options.flag(move.create_aside_folder, "create_aside_folder")
      .xml("create_move_to_folder")
      .help("Creates that folder if need be.");
  options.choice(move.if_exists_aside, "if_exists_aside", kIfExistsAside)
      .xml("ifmovedfileexists")
      .absent("do_nothing")
      .help("When the name is taken there too.");
  Stamp& stamp = move.aside_stamp;
  options.flag(stamp.date, "aside_add_date").xml("add_moved_date").help("As `add_date`, there.");
  options.flag(stamp.time, "aside_add_time").xml("add_moved_time").help("As `add_time`, there.");
  options.text(stamp.format, "aside_date_format")
      .xml("moved_date_time_format")
      .help("As `date_format`, there.");
  options.flag(stamp.uses_format, "aside_use_date_format")
      .xml("SpecifyMoveFormat")
      .help("As `use_date_format`, there.");
  options.flag(stamp.before_extension, "aside_date_before_extension")
      .xml("AddMovedDateBeforeExtension")
      .help("As `date_before_extension`, there and for `unique_name`.");
}

void declare(MoveOptions& move, Options& options) {
  declare_routes(move.routes, "move_empty_folders", options);
  options.flag(move.routes.flatten, "flatten")
      .xml("DoNotKeepFolderStructure")
      .help("Puts the files of all subfolders into the one destination.");
  declare_stamp(move.stamp, options);
  options.choice(move.if_exists, "if_exists", kIfExists)
      .xml("iffileexists")
      .absent("do_nothing")
      .help("When the destination is there already.");
  declare_aside(move, options);
  options.flag(move.simulate, "simulate").help("Only logs what it would move.");
  declare_success_rule(move.rule, "nr_errors_less_than", options);
}

class MoveRun {
 public:
  MoveRun(const MoveOptions& options, FileWork& work, Tally& tally)
      : options_(options), work_(work), context_(work.context()), tally_(tally) {
    if (options.if_exists == IfExists::MoveAside) {
      aside_ = work.folder(options.aside_folder, options.create_aside_folder);
    }
  }

  void carry(const files::FileInfo& source, const std::string& to) {
    if (source.is_folder) return carry_folder(source.path, to);
    const std::string target = options_.stamp.applied(to, now(), context_);
    const Stamp unique{.format = "ddMMyyyy_HHmmssSSS",
                       .before_extension = options_.aside_stamp.before_extension};
    place(source.path, target, options_.if_exists, unique);
  }

 private:
  void carry_folder(const std::string& folder, const std::string& to) {
    if (options_.simulate || files::is_same_file(folder, to)) return;
    files::require_folder(to, true);
    if (files::file_system_of(folder).list(folder).empty()) work_.remove(folder);
  }

  void place(const std::string& from, const std::string& to, IfExists if_exists,
             const Stamp& unique) {
    if (!files::find_info(to)) return move(from, to);
    if (files::is_same_file(from, to) && if_exists == IfExists::DeleteSource) return;
    switch (if_exists) {
      case IfExists::Skip:
        return context_.log().basic(message("Skipped {}: {} is there already", from, to));
      case IfExists::Overwrite:
        return move(from, to);
      case IfExists::Rename:
        return move(from,
                    unused_name([&](Timestamp at) { return unique.applied(to, at, context_); }));
      case IfExists::DeleteSource:
        if (!options_.simulate) work_.remove(from);
        return tally_.count_done();
      case IfExists::MoveAside: {
        const std::string name = options_.aside_stamp.applied(files::name_of(to), now(), context_);
        return place(from, files::child_of(aside_, name), options_.if_exists_aside,
                     {.format = "_ddMMyyyy_HHmmssSSS", .before_extension = false});
      }
      case IfExists::Fail:
        throw Error("file_exists", "{} stays, since {} is there already", from, to)
            .help("choose what should happen with `if_exists`");
    }
  }

  void move(const std::string& from, const std::string& to) {
    if (options_.simulate) {
      context_.log().basic(message("Would move {} to {}", from, to));
    } else {
      files::require_folder(files::parent_of(to), true);
      work_.move(from, to);
    }
    // With these two settings Kettle names no file, not even one that it moved.
    const bool forgets = context_.conventions().kettle && (options_.if_exists == IfExists::Fail ||
                                                           options_.if_exists == IfExists::Skip);
    if (options_.routes.add_to_result && !forgets) work_.add_to_result(to);
    tally_.count_done();
  }

  const MoveOptions& options_;
  FileWork& work_;
  EntryContext& context_;
  Tally& tally_;
  std::string aside_;
};

void run(const MoveOptions& options, EntryContext& context, Result& result) {
  FileWork work(context, result, true);
  Tally tally(options.rule, context);
  MoveRun moves(options, work, tally);
  follow_routes(options.routes, true, work, tally, std::bind_front(&MoveRun::carry, &moves));
  if (!options.simulate) context.log().basic("Moved " + counted(tally.done(), "file"));
  result.counts.written = tally.done();
  tally.conclude(result);
}

void describe(EntrySpec<MoveOptions>& entry) {
  entry.name = "move_files";
  entry.kettle = "MOVE_FILES";
  entry.summary = "Moves or renames files. A source goes only once it is whole at its destination.";
  entry.example = "- move_files: {files: [{from: in, to: done}], add_date: true}";
  entry.side_effects = true;
  entry.implement(declare, run);
  describe_file_entry(entry);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
