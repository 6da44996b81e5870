#include "steps/files/read_excel_options.h"

#include "options/injection_keys.h"

namespace decant {
namespace {

using Settings = ReadExcelOptions;

constexpr Choice kEngineChoices[] = {
    {Settings::Engine::Poi, "poi", "POI"},
    {Settings::Engine::Jxl, "jxl", "JXL"},
    {Settings::Engine::StreamingPoi, "streaming_poi", "SAX_POI"},
    {Settings::Engine::Ods, "ods", "ODS"},
};

void declare_field(Settings::Field& field, Options& options) {
  declare_input_field(field, options);
  options.flag(field.repeat, "repeat")
      .injected("REPEAT")
      .help("Fills a NULL with the last value above it, as under a merged cell.");
  options.text(field.null_text, "null_if")
      .yaml_only()
      .help("A text that stands for NULL, such as #N/A.");
  name_injection_keys(options, {{"name", "NAME"},
                                {"type", "TYPE"},
                                {"format", "FORMAT"},
                                {"length", "LENGTH"},
                                {"precision", "PRECISION"},
                                {"decimal", "DECIMAL"},
                                {"grouping", "GROUP"},
                                {"currency", "CURRENCY"},
                                {"trim", "TRIM_TYPE"}});
}

void declare_sheet(Settings::Sheet& sheet, Options& options) {
  options.text(sheet.name, "name")
      .injected("SHEET_NAME")
      .help("The sheet's name, or * for every sheet.");
  options.number(sheet.skip_rows, "skip_rows")
      .xml("startrow")
      .injected("SHEET_START_ROW")
      .help("The rows above its table.");
  options.number(sheet.skip_columns, "skip_columns")
      .xml("startcol")
      .injected("SHEET_START_COL")
      .help("The columns to the left of its table.");
}

void declare_content(Settings& excel, Options& options) {
  options.number(excel.skip_rows, "skip_rows")
      .yaml_only()
      .absent("0")
      .help("Rows to pass over first in every sheet, such as a title.");
  options.flag(excel.header, "header").help("Whether the first row names the columns.");
  options.flag(excel.skip_empty_rows, "skip_empty_rows")
      .xml("noempty")
      .absent("Y")
      .help("Otherwise an empty row is a row of NULLs.");
  options.flag(excel.stop_at_empty_row, "stop_at_empty_row")
      .xml("stoponempty")
      .help("Ends a sheet at its first empty row, as before totals or notes.");
  options.text(excel.limit, "limit").help("The most rows.");
  options.text(excel.encoding, "encoding")
      .role(Role::Charset)
      .help("For files of Excel 95, and for the engine `jxl`.");
  options.choice(excel.engine, "engine", kEngineChoices)
      .xml("spreadsheet_type")
      .absent("JXL")
      .forgiving()
      .injected("SPREADSHEET_TYPE")
      .help(
          "With Kettle's behaviour, `jxl` rounds times to the second, and reads Latin letters by "
          "`encoding`. Each reads every format.");
}

void declare_errors(Settings& excel, Options& options) {
  options.flag(excel.strict_types, "strict_types")
      .help("With Kettle's behaviour, a cell of another type than its field is an error.");
  options.flag(excel.ignore_errors, "ignore_errors")
      .xml("error_ignored")
      .help("Reads a bad value as NULL, and goes on without a required file.");
  options.flag(excel.skip_bad_rows, "skip_bad_rows")
      .xml("error_line_skipped")
      .help("With `ignore_errors`, drops a row that has a bad value.");
  declare_error_notes(excel.notes, options);
  // Kettle never writes these.
  options.passes_over("bad_line_files_destination_directory|bad_line_files_extension");
}

void declare_added_fields(Settings& excel, Options& options) {
  options.text(excel.file_name_field, "file_name_field")
      .xml("filefield")
      .help("Adds the file's whole path.");
  options.text(excel.sheet_field, "sheet_field").xml("sheetfield").help("Adds the sheet's name.");
  options.text(excel.sheet_row_field, "sheet_row_field")
      .xml("sheetrownumfield")
      .help("Adds the row's number in its sheet.");
  options.text(excel.row_number_field, "row_number_field")
      .xml("rownumfield")
      .help("Adds the row's number among all, from 1.");
  declare_file_facts(excel.facts, options);
}

}  // namespace

void declare_read_excel(ReadExcelOptions& excel, Options& options) {
  options.list(excel.files, "files", declare_file_choice)
      .xml("file")
      .side_by_side()
      .help("The xlsx, xls or ods files to read, in this order.");
  options.list(excel.sheets, "sheets", declare_sheet)
      .xml("sheets/sheet")
      .help("By default, the only one that holds anything; with Kettle's behaviour, all.");
  options.list(excel.fields, "fields", declare_field)
      .xml("fields/field")
      .help(
          "Found in the header by name; by place with Kettle's behaviour or without a header. "
          "By default, every column, with the type that holds all its values.");
  declare_inference(excel.inference, options);
  declare_content(excel, options);
  options.flag(excel.add_to_result, "add_to_result")
      .xml("add_to_result_filenames")
      .absent("Y")
      .help("Adds the files to the result's files.");
  declare_file_names(excel.file_field, excel.file_step, options);
  declare_errors(excel, options);
  declare_added_fields(excel, options);
  options.unsupported("password", "workbooks that are protected by a password", "Encrypted");
  options.passes_over("rownum_field");
  options.after_kettle([&excel](const Node& step) {
    // Kettle looks at the wrong tag for this default.
    if (step.text_at("noempty").empty()) excel.stop_at_empty_row = true;
    adjust_file_names(excel.file_field, excel.file_step, step);
  });
}

void check_read_excel(const ReadExcelOptions& excel, const BindContext& context) {
  const bool kettle = context.conventions().kettle;
  require_kettle_behaviour(excel.strict_types, "strict_types", context);
  require_kettle_behaviour(excel.engine == Settings::Engine::Jxl, "engine", context);
  excel.inference.check(!excel.fields.empty());
  check_file_names(excel.files, excel.file_field, excel.file_step, context);
  if (kettle && excel.fields.empty()) {
    throw Error("missing_option", "no fields are listed").help("list the \"fields\" to read");
  }
  if (kettle &&
      std::ranges::any_of(excel.fields, [](const auto& each) { return !each.null_text.empty(); })) {
    throw Error("bad_option", "Kettle's Excel input has no \"null_if\"");
  }
  const bool expects_errors = excel.skip_bad_rows || !excel.notes.line_numbers_folder.empty() ||
                              !excel.notes.missing_files_folder.empty();
  if (!kettle && expects_errors && !excel.ignore_errors) {
    throw Error("bad_option", "the options for bad rows and files need \"ignore_errors: true\"");
  }
  for (const Settings::Sheet& sheet : excel.sheets) {
    if (sheet.skip_rows < 0 || sheet.skip_columns < 0 || sheet.skip_columns > UINT16_MAX) {
      throw Error("bad_option", "the table of sheet {} starts outside it",
                  quoted_value(sheet.name.raw));
    }
  }
}

}  // namespace decant
