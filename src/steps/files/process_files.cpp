#include "files/paths.h"
#include "files/transfer.h"
#include "files/walk.h"
#include "sdk/doubtful_files.h"
#include "steps/row_action.h"

namespace decant {
namespace {

enum class Action { Copy, Move, Delete };
constexpr Choice kActions[] = {{Action::Copy, "copy", "copy"},
                               {Action::Move, "move", "move"},
                               {Action::Delete, "delete", "delete"}};

struct ProcessOptions {
  Action action = Action::Copy;
  std::string from_field;
  std::string to_field;
  bool overwrite = false;
  bool create_folder = true;
  bool add_to_result = false;
  bool simulate = false;
};

void declare(ProcessOptions& process, Options& options) {
  options.choice(process.action, "action", kActions)
      .xml("operation_type")
      .forgiving()
      .help("What to do with each file.");
  options.input_field(process.from_field, "from_field")
      .xml("sourcefilenamefield")
      .required()
      .help("Holds the file's path.");
  options.input_field(process.to_field, "to_field")
      .xml("targetfilenamefield")
      .help("Holds its new path.");
  options.flag(process.overwrite, "overwrite")
      .xml("overwritetargetfile")
      .help("Otherwise a name that is taken is an error; Kettle skips that file.");
  options.flag(process.create_folder, "create_folder")
      .xml("createparentfolder")
      .help("Creates the new path's folder if need be.");
  options.flag(process.add_to_result, "add_to_result")
      .xml("addresultfilenames")
      .help("Names the new files in the result.");
  options.flag(process.simulate, "simulate").help("Checks the paths, and changes nothing.");
}

/// It acts at once and not through the staging, since the next steps read what it has placed.
class Processor {
 public:
  Processor(const ProcessOptions& options, const BindContext& context)
      : options_(options),
        from_(FieldText::required(options.from_field, "the file", context)),
        to_(options.action == Action::Delete
                ? FieldText("", context)
                : FieldText::required(options.to_field, "the new path", context)),
        mover_(context.stop()) {}

  std::vector<Value> operator()(const Batch& batch, size_t row, StepContext& context) {
    const std::string from = context.local_path(from_.of(batch, row));
    refuse_unpublished(from, context);
    if (options_.action != Action::Copy && !options_.simulate) refuse_doubtful(from);
    if (files::existing_info(from).is_folder) throw not_a_file(from);
    if (options_.action != Action::Delete) {
      carry(from, context.local_path(to_.of(batch, row)), context);
    } else if (!options_.simulate) {
      files::delete_file(from);
      record("deleted", from, context);
    }
    return {};
  }

 private:
  static Error not_a_file(const std::string& path) {
    return Error("not_a_file", "\"{}\" is not a file", path);
  }

  void carry(const std::string& from, const std::string& to, StepContext& context) {
    const auto old = files::find_info(to);
    if (to.empty() || (old && old->is_folder)) throw not_a_file(to);
    const bool kettle = context.conventions().kettle;
    const bool is_taken = old && !options_.overwrite;
    if (is_taken && !kettle) throw Error("file_exists", "{} is there already", to);
    const bool acts = !is_taken && !options_.simulate;
    if (acts || !options_.create_folder) {
      files::require_folder(files::parent_of(to), options_.create_folder);
    }
    const bool moves = acts && options_.action == Action::Move;
    if (moves) {
      mover_.move(from, to);
    } else if (acts) {
      files::copy_file(from, to, context.stop());
    }
    if (acts) record(moves ? "moved" : "copied", from, context);
    // Kettle names the new file only while the source is still there.
    if (options_.add_to_result && !(kettle && moves)) context.add_result_file(to);
  }

  void record(std::string_view verb, const std::string& path, StepContext& context) {
    if (!has_acted_) context.cannot_undo(message("{} files, starting with {}", verb, path));
    has_acted_ = true;
  }

  ProcessOptions options_;
  FieldText from_;
  FieldText to_;
  files::Mover mover_;
  bool has_acted_ = false;
};

Bound bind(const ProcessOptions& options, BindContext& context) {
  return act_on_each_row(context, {}, "ProcessFiles001", Processor(options, context));
}

void describe(StepSpec<ProcessOptions>& step) {
  step.name = "process_files";
  step.kettle = "ProcessFiles";
  step.family = "Files";
  step.summary = "Copies, moves or deletes a file for each row. A failed run does not undo that.";
  step.example = "- process_files: {action: move, from_field: filename, to_field: archived}";
  step.side_effects = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
