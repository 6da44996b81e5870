#pragma once

#include "files/sheets/cell_maker.h"
#include "sdk/step.h"
#include "steps/files/output_name.h"

// What the two steps that write workbooks have in common.

namespace decant {

struct WorkbookOutputOptions {
  OutputName name;
  Text sheet = "Sheet1";
  bool header = true;
  bool footer = false;
  bool append = false;
  Text template_file;
  bool fit_columns = true;
  bool protect = false;
  Text password;
  int split_every = 0;
  bool only_with_rows = false;
  bool create_folder = true;
  bool add_to_result = false;
};

/// Declares all but `file`, `append` and `create_folder`.
void declare_workbook_output(WorkbookOutputOptions& output, Options& options);
/// The sheet, and its protection.
files::SheetChoice sheet_choice(const WorkbookOutputOptions& output, const Scope& scope);

/// The rows that a step has for one file.
struct WorkbookRows {
  std::string path;
  /// Where what the file holds so far can be read, if it is to be kept.
  std::string kept;
  /// Earlier steps of this run wrote that, into these sheets.
  std::vector<std::string> sheets_of_run;
  uint64_t count = 0;
  std::function<void(const std::function<void(const Batch&)>&)> for_each;
};

struct WorkbookOutput {
  WorkbookOutputOptions options;
  /// Whether it adds to a file that is there.
  bool keeps_file = false;
  /// Saves a workbook with the rows, and leaves the sink open. It may be called once the step has
  /// ended, on another's thread.
  std::function<void(const WorkbookRows&, files::ByteSink&)> write;
};

/// Every step that `write_workbooks` must call this before the rows start.
void expect_workbook_output(const WorkbookOutputOptions& output, StepContext& context);
/// A step that passes its rows on, and writes them at its end. Several steps of a run may write
/// sheets of one file, so the last of them to end does it for all.
Bound write_workbooks(WorkbookOutput output, BindContext& context);

/// A field on its way into a sheet.
struct SheetColumn {
  size_t index = 0;
  std::string title;
  std::string format;
  Field field;
};

/// Looks a field up, unless no row has come.
SheetColumn sheet_column(const std::string& name, const std::string& format,
                         const BindContext& context);
std::vector<SheetColumn> all_sheet_columns(const BindContext& context);
files::CellMaker cell_maker(const Field& field, const Conventions& conventions,
                            const files::SheetWriter& sheet);
/// Opens a sheet, and warns if it is a copy that lacks something.
std::unique_ptr<files::SheetWriter> open_sheet_for(const files::SheetChoice& choice,
                                                   const Log& log);

}  // namespace decant
