#include "steps/files/workbook_output.h"

#include <filesystem>
#include <map>
#include <mutex>

#include "base/cancellation.h"
#include "base/kettle_password.h"
#include "files/file_system.h"
#include "files/paths.h"
#include "files/scratch_file.h"
#include "options/switched_text.h"
#include "spill/spill_file.h"
#include "steps/files/text_options.h"

namespace decant {
namespace {

/// What one step has for one file: some of the batches that it has put aside.
struct Share {
  std::shared_ptr<const WorkbookOutput> output;
  std::string step;
  std::string sheet;
  /// Of the step among those of the run, where that decides.
  size_t rank = 0;
  std::shared_ptr<const SpillFile> batches;
  size_t first = 0;
  size_t end = 0;
  uint64_t rows = 0;
};

using SharesByPath = std::map<std::string, std::vector<Share>>;

struct RunWorkbooks {
  std::mutex mutex;
  std::vector<std::string> steps;
  const files::Staging* staging = nullptr;
  size_t ended = 0;
  SharesByPath shares;
};

/// Shared by the steps whose files are named alike.
std::shared_ptr<RunWorkbooks> workbooks_of(const WorkbookOutputOptions& output,
                                           StepContext& context) {
  const OutputName& name = output.name;
  const std::string rule = message("|{}|{}|{}|{}|{}", name.date, name.time, name.time_format,
                                   name.copy, output.split_every > 0);
  std::string path = name.path(context, rule);
  if (files::origin_of(path).empty()) path = std::filesystem::absolute(path);
  return std::static_pointer_cast<RunWorkbooks>(context.share_in_run(
      "workbook " + files::normal_spelling(path), std::make_shared<RunWorkbooks>()));
}

void write_share(const Share& share, WorkbookRows& rows, files::ByteSink& sink,
                 const Scope& scope) try {
  if (!rows.sheets_of_run.empty() && !share.output->keeps_file) {
    const auto is_same = [&](const std::string& sheet) {
      return equals_ignoring_case(sheet, share.sheet);
    };
    if (scope.conventions().kettle || std::ranges::any_of(rows.sheets_of_run, is_same)) {
      throw Error("written_twice", "{} is written twice, so the first rows would be lost",
                  rows.path)
          .help("give each step a file or a sheet of its own, or let them append");
    }
  }
  rows.count = share.rows;
  rows.for_each = [&](const std::function<void(const Batch&)>& visit) {
    for (size_t index = share.first; index < share.end; ++index) {
      throw_if_stopped(scope.stop());
      visit(share.batches->peek(index));
    }
  };
  share.output->write(rows, sink);
  sink.close();
  rows.sheets_of_run.push_back(share.sheet);
} catch (Error& error) {
  if (error.code() == "too_many_rows") {
    error.help(
        "split the file with \"split_every\"; write_excel also has \"if_sheet_is_full: "
        "new_sheet\"");
  }
  error.at({rows.path}).step(share.step);
  throw;
}

void write_file(const std::string& path, std::vector<Share>& shares, StepContext& context) {
  std::ranges::stable_sort(shares, {}, &Share::rank);
  WorkbookRows rows{path};
  const auto old = files::file_system_of(path).info(path);
  if (shares[0].output->keeps_file && old && old->size > 0) rows.kept = path;
  const auto file = context.staging().open(path, files::Staging::Mode::Replace,
                                           shares[0].output->options.create_folder);
  std::unique_ptr<files::ScratchFile> so_far;
  for (const Share& share : std::span(shares).first(shares.size() - 1)) {
    auto next = std::make_unique<files::ScratchFile>();
    write_share(share, rows, *next, context);
    so_far = std::move(next);
    rows.kept = so_far->path();
  }
  write_share(shares.back(), rows, *file, context);
}

class WriteWorkbooks : public Step {
 public:
  WriteWorkbooks(WorkbookOutput output, const BindContext& context)
      : output_(std::make_shared<const WorkbookOutput>(std::move(output))),
        options_(output_->options),
        stamp_(options_.name.stamp(context)) {}

  void consume(const Batch& batch, StepContext& context) override {
    const uint64_t most = options_.split_every > 0 ? options_.split_every : UINT64_MAX;
    const Batch values = batch.converted();
    for (size_t first = 0; first < batch.rows();) {
      if (shares_.empty() || shares_.back().rows == most) add_share(context);
      Share& share = shares_.back();
      const size_t count = std::min(batch.rows() - first, most - share.rows);
      batches_->push(values.slice(first, count));
      share.end = batches_->size();
      share.rows += count;
      first += count;
    }
    context.count({.output = batch.rows()});
    context.emit(batch);
  }

  void finish(StepContext& context) override {
    if (shares_.empty() && !options_.only_with_rows) add_share(context);
    const auto run = workbooks_of(options_, context);
    std::unique_lock lock(run->mutex);
    // In Kettle the order is the one in which the steps end, which users arrange by blocking.
    const size_t place = std::ranges::find(run->steps, context.name()) - run->steps.begin();
    for (size_t part = 0; part < shares_.size(); ++part) {
      const std::string path = options_.name.path(
          context, stamp_, options_.split_every > 0 ? std::optional<int64_t>(part) : std::nullopt);
      if (options_.add_to_result) context.add_result_file(path);
      shares_[part].rank = context.conventions().kettle ? 0 : place + context.copy();
      run->shares[files::normal_spelling(path)].push_back(shares_[part]);
    }
    if (++run->ended < run->steps.size()) return;
    SharesByPath all = std::move(run->shares);
    lock.unlock();
    for (auto& [path, shares] : all) write_file(path, shares, context);
  }

 private:
  void add_share(const Scope& scope) {
    shares_.push_back({.output = output_,
                       .step = scope.name(),
                       .sheet = sheet_choice(options_, scope).name,
                       .batches = batches_,
                       .first = batches_->size(),
                       .end = batches_->size()});
  }

  std::shared_ptr<const WorkbookOutput> output_;
  const WorkbookOutputOptions& options_;
  std::string stamp_;
  std::shared_ptr<SpillFile> batches_ = std::make_shared<SpillFile>();
  std::vector<Share> shares_;
};

}  // namespace

void declare_workbook_output(WorkbookOutputOptions& output, Options& options) {
  options.text(output.sheet, "sheet")
      .xml("file/sheetname")
      .injected("SHEET_NAME")
      .help("The sheet to write.");
  options.flag(output.header, "header").help("Starts with the fields' names.");
  options.flag(output.footer, "footer").help("Ends with them.");
  options
      .custom("template",
              switched_text(output.template_file.raw, "template/enabled", "template/filename"))
      .xml("")
      .role(Role::Path)
      .help("A workbook that a new file is a copy of.");
  options.flag(output.fit_columns, "fit_columns")
      .xml("file/autosizecolums")
      .help("Makes each column about as wide as its values.");
  options.flag(output.protect, "protect")
      .xml("file/protect_sheet")
      .help("Locks the sheet against changes.");
  options.text(output.password, "password")
      .xml("file/password")
      .role(Role::Password)
      .injected("PASSWORD")
      .help("Unlocks it. The file is not encrypted.");
  options.number(output.split_every, "split_every")
      .xml("file/splitevery")
      .help("The most rows in a file, whose names then count from _0.");
  options.flag(output.only_with_rows, "only_with_rows")
      .xml("file/do_not_open_newfile_init")
      .help("Leaves the file alone when no row arrives.");
  options.flag(output.add_to_result, "add_to_result")
      .xml("add_to_result_filenames")
      .absent("Y")
      .help("Adds the files to the result's files.");
  options.passes_over("template/enabled|template/filename");
  declare_output_name(output.name, options);
}

files::SheetChoice sheet_choice(const WorkbookOutputOptions& output, const Scope& scope) {
  files::SheetChoice choice{.name = scope.resolve(output.sheet)};
  if (choice.name.empty()) choice.name = "Sheet1";
  if (!output.template_file.empty()) choice.source = scope.path(output.template_file);
  if (output.protect) choice.password = reveal_password(scope.resolve(output.password));
  return choice;
}

void expect_workbook_output(const WorkbookOutputOptions& output, StepContext& context) {
  const auto run = workbooks_of(output, context);
  if (run->staging != nullptr && run->staging != &context.staging()) {
    throw Error("written_twice",
                "step \"{}\" writes this workbook too, and only one of them keeps its rows when "
                "the run fails",
                run->steps[0])
        .help("give rejected rows a file of their own");
  }
  run->staging = &context.staging();
  run->steps.push_back(context.name());
}

Bound write_workbooks(WorkbookOutput output, BindContext& context) {
  output.options.name.check(context);
  const files::SheetChoice choice = sheet_choice(output.options, context);
  // A variable may be set only once the job runs.
  if (choice.name.find("${") == std::string::npos) files::check_sheet_name(choice.name);
  if (!choice.source.empty()) files::file_system_of(choice.source);
  return {context.input(), std::make_unique<WriteWorkbooks>(std::move(output), context)};
}

SheetColumn sheet_column(const std::string& name, const std::string& format,
                         const BindContext& context) {
  if (context.input_was_empty()) return {0, name, format};
  const size_t index = context.input()->index(name);
  return {index, name, format, (*context.input())[index]};
}

std::vector<SheetColumn> all_sheet_columns(const BindContext& context) {
  std::vector<SheetColumn> columns;
  // Kettle learns the fields from the first row.
  if (context.input_was_empty() && context.conventions().kettle) return columns;
  for (const Field& field : *context.input())
    columns.push_back({columns.size(), field.name, {}, field});
  return columns;
}

files::CellMaker cell_maker(const Field& field, const Conventions& conventions,
                            const files::SheetWriter& sheet) {
  const auto print = [printer = TextPrinter(field, conventions), out = std::make_shared<Bytes>()](
                         const Column& column, size_t row) {
    out->clear();
    printer.print(column, row, *out);
    return std::string(out->view());
  };
  return {print, Zone(conventions.zone), sheet.facts().from_1904, conventions.kettle};
}

std::unique_ptr<files::SheetWriter> open_sheet_for(const files::SheetChoice& choice,
                                                   const Log& log) {
  auto sheet = files::open_sheet(choice);
  if (sheet->facts().lacks_drawings) {
    log.warn(message(
        "sheet \"{}\" is a copy of another without its pictures, charts, comments and tables",
        choice.name));
  }
  return sheet;
}

}  // namespace decant
