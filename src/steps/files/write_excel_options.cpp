#include "steps/files/write_excel_options.h"

#include "options/injection_keys.h"
#include "options/switched_text.h"
#include "steps/files/text_options.h"

namespace decant {
namespace {

using Settings = WriteExcelOptions;

constexpr Choice kIfExists[] = {
    {Settings::IfExists::Replace, "replace", "new"},
    {Settings::IfExists::Keep, "keep", "reuse"},
};
constexpr Choice kOldRows[] = {
    {Settings::OldRows::Overwrite, "overwrite", "overwrite"},
    {Settings::OldRows::PushDown, "push_down", "push"},
};
constexpr Choice kIfFull[] = {
    {Settings::IfFull::Fail, "fail", "fail"},
    {Settings::IfFull::NewSheet, "new_sheet", "new_sheet"},
};

void declare_field(Settings::Field& field, Options& options) {
  options.input_field(field.name, "name").required().injected("NAME").help("The field to write.");
  options.text(field.title, "title").injected("TITLE").help("Its name in the header.");
  options.text(field.format, "format")
      .injected("FORMAT")
      .help("One of Excel's number formats, such as 0.00 or dd/mm/yyyy.");
  options.flag(field.formula, "formula")
      .injected("CONTAINS_FORMULA")
      .help(
          "Its texts are formulas. Otherwise none is, even one that starts with =. For xlsx only.");
  options.text(field.style_cell, "style_cell")
      .xml("styleCell")
      .injected("STYLE_FROM_CELL")
      .help("A cell whose style it takes, such as B2 or Styles!B2.");
  options.text(field.title_style_cell, "title_style_cell")
      .xml("titleStyleCell")
      .injected("HEADERFOOTER_STYLE_FROM_CELL")
      .help("The same for its title.");
  options.unsupported("commentField", "writing comments into cells", "");
  options.unsupported("hyperlinkField", "writing links into cells", "");
  options.passes_over("type|commentAuthorField");
}

void declare_placement(Settings& excel, Options& options) {
  options.flag(excel.output.append, "append")
      .xml("appendLines")
      .help(
          "Writes below the sheet's last row. Without Kettle's behaviour, it keeps the file and "
          "the sheet, and writes no second header.");
  options.choice(excel.if_file_exists, "if_file_exists", kIfExists)
      .xml("file/if_file_exists")
      .absent("reuse")
      .forgiving()
      .help("`keep` writes into the workbook, and leaves its other sheets alone.");
  options.choice(excel.if_sheet_exists, "if_sheet_exists", kIfExists)
      .xml("file/if_sheet_exists")
      .absent("reuse")
      .forgiving()
      .help(
          "`keep` leaves the cells that are not written. Without Kettle's behaviour, a template's "
          "sheet is always kept.");
  options.choice(excel.if_sheet_is_full, "if_sheet_is_full", kIfFull)
      .yaml_only()
      .absent("fail")
      .help("`new_sheet` goes on in \"NAME (2)\" and so on.");
  options.text(excel.start_cell, "start_cell").xml("startingCell").help("Where the table starts.");
  options.choice(excel.old_rows, "old_rows", kOldRows)
      .xml("rowWritingMethod")
      .absent("overwrite")
      .forgiving()
      .help("What becomes of rows that are in the way.");
  options.number(excel.offset, "offset")
      .xml("appendOffset")
      .help("In a sheet that is kept, starts this many rows further down, or up.");
  options.number(excel.empty_rows, "empty_rows")
      .xml("appendEmpty")
      .help("In a sheet that is kept, starts with this many empty rows.");
  options.flag(excel.omit_header, "omit_header")
      .xml("appendOmitHeader")
      .help("Writes no header into a sheet that is kept.");
  options.flag(excel.keep_styles, "keep_styles")
      .xml("leaveExistingStylesUnchanged")
      .help("Leaves the style of each cell that is there.");
}

}  // namespace

void declare_write_excel(WriteExcelOptions& excel, Options& options) {
  options.text(excel.output.name.file, "file")
      .xml("file/name")
      .role(Role::Path)
      .help("The .xlsx or .xls file to write.");
  options.list(excel.fields, "fields", declare_field)
      .xml("fields/field")
      .help("The fields to write. By default, all.");
  declare_placement(excel, options);
  declare_workbook_output(excel.output, options);
  options
      .custom("template_sheet", switched_text(excel.template_sheet.raw, "template/sheet_enabled",
                                              "template/sheetname"))
      .xml("")
      .help("A sheet of the workbook that a new sheet is a copy of.");
  options.passes_over("template/sheet_enabled|template/sheetname");
  options.flag(excel.hide_template_sheet, "hide_template_sheet")
      .xml("template/hidden")
      .help("Hides that sheet.");
  options.flag(excel.activate, "activate")
      .xml("makeSheetActive")
      .help("The workbook opens at this sheet.");
  // Rows are always streamed, and formulas always calculated when the file is opened. Kettle 9.0
  // ignores the others.
  options.passes_over(
      "file/stream_data|forceFormulaRecalculation|file/protected_by|extend_data_validation|file/"
      "create_parent|file/retain_null_values");
  name_injection_keys(options, {{"file", "FILENAME"},
                                {"extension", "EXTENSION"},
                                {"split_every", "SPLIT_EVERY_DATA_ROWS"},
                                {"copy_in_name", "INCLUDE_STEPNR_IN_FILENAME"},
                                {"date_in_name", "INCLUDE_DATE_IN_FILENAME"},
                                {"time_in_name", "INCLUDE_TIME_IN_FILENAME"},
                                {"time_format_in_name", "DATE_TIME_FORMAT"},
                                {"if_file_exists", "IF_OUTPUT_FILE_EXISTS"},
                                {"only_with_rows", "WAIT_FOR_FIRST_ROW"},
                                {"add_to_result", "ADD_FILENAMES_TO_RESULT"},
                                {"activate", "MAKE_SHEET_ACTIVE"},
                                {"if_sheet_exists", "IF_SHEET_EXISTS_IN_OUTPUT"},
                                {"protect", "PROTECT_SHEET"},
                                {"template", "TEMPLATE_FILE"},
                                {"template_sheet", "TEMPLATE_SHEET"},
                                {"hide_template_sheet", "HIDE_TEMPLATE_SHEET"},
                                {"start_cell", "START_WRITING_AT_CELL"},
                                {"old_rows", "WHEN_WRITING_ROWS"},
                                {"header", "WRITE_HEADER"},
                                {"footer", "WRITE_FOOTER"},
                                {"fit_columns", "AUTO_SIZE_COLUMNS"},
                                {"keep_styles", "LEAVE_STYLES_UNCHANGED"},
                                {"append", "START_WRITING_AT_SHEET_END"},
                                {"offset", "OFFSET_BY_ROWS"},
                                {"empty_rows", "BEGIN_BY_WRITING_EMPTY_LINES"},
                                {"omit_header", "OMIT_HEADER"}});
}

}  // namespace decant
