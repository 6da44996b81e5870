#include "steps/files/read_text_options.h"

#include <algorithm>

#include "options/switched_text.h"
#include "sdk/named_cluster.h"
#include "steps/files/file_names.h"

namespace decant {
namespace {

using Settings = ReadTextOptions;

constexpr Choice kLayoutChoices[] = {
    {Settings::Layout::Delimited, "delimited", "CSV"},
    {Settings::Layout::Fixed, "fixed", "Fixed"},
};
constexpr Choice kUnitChoices[] = {
    {Settings::Unit::Characters, "characters", "Characters"},
    {Settings::Unit::Bytes, "bytes", "Bytes"},
};
constexpr Choice kLineEndChoices[] = {
    {files::LineEnds::Any, "any", "DOS"},
    {files::LineEnds::Each, "unix", "Unix"},
    {files::LineEnds::Mixed, "mixed", "mixed"},
};

void declare_field(Settings::Field& field, Options& options) {
  declare_input_field(field, options);
  options.number(field.position, "position")
      .help("In a fixed layout, where it starts, from 0. By default, after the field before.");
  options.text(field.null_text, "null_if")
      .xml("nullif")
      .help("A text that stands for NULL.")
      .injected("FIELD_NULL_STRING");
  options.text(field.default_text, "default").xml("ifnull").help("The text to read for a NULL.");
  options.flag(field.repeat, "repeat").help("Fills a NULL with the last value above it.");
}

void declare_filter(Settings::Filter& filter, Options& options) {
  options.text(filter.text, "text").xml("filter_string").help("The text to look for in a line.");
  options.number(filter.position, "position")
      .xml("filter_position")
      .help("Where it must start, from 0, in any letter case. By default, anywhere.");
  options.flag(filter.keep, "keep")
      .injected("FILTER_POSITIVE")
      .xml("filter_is_positive")
      .help("Keeps only the lines that match, instead of dropping them.");
  options.flag(filter.stop, "stop")
      .injected("FILTER_LAST_LINE")
      .xml("filter_is_last_line")
      .help("Ends the file at the line that it drops.");
}

/// Kettle has these lines only in a layout with pages.
CustomOption document_header(Settings& text) {
  CustomOption option = switched_count(text.skip_lines, "layout_paged", "nr_lines_doc_header");
  option.write = [&text, as_yaml = option.write](Node& node, Syntax syntax) {
    if (syntax == Syntax::Yaml) return as_yaml(node, syntax);
    if (text.skip_lines > 0 && text.rows_per_page == 0) {
      throw Error("not_in_kettle", "a Kettle file has \"skip_lines\" only with \"rows_per_page\"");
    }
    node.add_at("nr_lines_doc_header", std::to_string(text.skip_lines));
  };
  return option;
}

void declare_content(Settings& text, Options& options) {
  options.choice(text.layout, "layout", kLayoutChoices)
      .xml("file/type")
      .help("Whether values are separated, or stand at fixed places.");
  options.text(text.separator, "separator").help("What stands between values.");
  options.text(text.quote, "quote").xml("enclosure").help("What may stand around a value.");
  options.text(text.escape, "escape")
      .xml("escapechar")
      .help("What makes a quote or a separator after it plain text.")
      .injected("ESCAPE_CHAR");
  options.choice(text.unit, "unit", kUnitChoices)
      .xml("length")
      .help("What fixed positions and lengths count.");
  options.text(text.encoding, "encoding").help("The character set. By default, the project's.");
  options.choice(text.compression, "compression", kCompressionChoices)
      .injected("COMPRESSION_TYPE")
      .xml("file/compression")
      .absent("None")
      .help("How the files are packed. `by_name` knows .gz and .zip.");
  options.choice(text.line_ends, "line_ends", kLineEndChoices)
      .injected("FILE_FORMAT")
      .xml("format")
      .absent("mixed")
      .forgiving()
      .help(
          "`unix` ends a line at each carriage return or line feed; `mixed` drops every "
          "carriage return.");
  options.custom("skip_lines", document_header(text))
      .xml("")
      .help("Lines to pass over first, such as a title.");
  options.custom("header", switched_count(text.header, "header", "nr_headerlines"))
      .xml("")
      .help("The lines of the header. Without Kettle's behaviour, the last names the columns.");
  options.custom("footer", switched_count(text.footer, "footer", "nr_footerlines"))
      .xml("")
      .help("The lines to drop at the end.");
  options.custom("wraps", switched_count(text.wraps, "line_wrapped", "nr_wraps"))
      .xml("")
      .help("The further lines that each row runs over.");
  options
      .custom("rows_per_page",
              switched_count(text.rows_per_page, "layout_paged", "nr_lines_per_page"))
      .xml("")
      .help("For a printout, whose pages each have the header and the footer.");
  options.flag(text.skip_empty_lines, "skip_empty_lines")
      .xml("noempty")
      .absent("Y")
      .help("Otherwise an empty line is a row of NULLs.")
      .injected("NO_EMPTY_LINES");
  options.flag(text.skip_empty_rows, "skip_empty_rows")
      .yaml_only()
      .help("Drops rows of nothing but separators, which otherwise are rows of NULLs.");
  options.list(text.filters, "filters", declare_filter)
      .xml("filters/filter")
      .help("Lines to drop or to keep.");
  options.text(text.limit, "limit")
      .help("The most rows. Kettle's behaviour counts header lines too.")
      .injected("ROW_LIMIT");
  options.flag(text.lenient_dates, "lenient_dates")
      .xml("date_format_lenient")
      .absent("Y")
      .help("Reads 32 January as 1 February.");
  options.text(text.date_locale, "date_locale")
      .xml("date_format_locale")
      .help("The language of month and day names, such as de_DE.");
  options.flag(text.old_rules, "old_rules")
      .yaml_only()
      .help("With Kettle's behaviour, reads as its deprecated Text file input does.");
}

void declare_errors(Settings& text, Options& options) {
  options.flag(text.ignore_errors, "ignore_errors")
      .xml("error_ignored")
      .help("Reads a bad value as NULL, and goes on without a required file.")
      .injected("IGNORE_ERRORS");
  options.flag(text.skip_bad_rows, "skip_bad_rows")
      .injected("ERROR_LINES_SKIPPED")
      .xml("error_line_skipped")
      .help("With `ignore_errors`, drops a row that has a bad value.");
  options.flag(text.skip_bad_files, "skip_bad_files")
      .help("With `ignore_errors`, goes on after a file that cannot be opened.");
  options.text(text.error_count_field, "error_count_field")
      .help("With `ignore_errors`, adds the number of a row's bad values.");
  options.text(text.error_fields_field, "error_fields_field")
      .help("With `ignore_errors`, adds the names of their fields.");
  options.text(text.error_text_field, "error_text_field")
      .help("With `ignore_errors`, adds what was wrong with them.");
  options.text(text.bad_file_field, "bad_file_field")
      .xml("file_error_field")
      .help("Sends the name of a skipped file to the error hop, in this field.");
  options.text(text.bad_file_message_field, "bad_file_message_field")
      .xml("file_error_message_field")
      .help("Sends the reason too.");
  declare_error_notes(text.notes, options);
}

void declare_added_fields(Settings& text, Options& options) {
  options.custom("file_name_field", switched_text(text.file_name_field, "include", "include_field"))
      .xml("")
      .help("Adds the file's whole path.");
  options.custom("row_number_field", switched_text(text.row_number_field, "rownum", "rownum_field"))
      .xml("")
      .help("Adds the row's number, from 1.");
  options.flag(text.row_numbers_by_file, "row_numbers_by_file")
      .injected("ROW_NUMBER_BY_FILE")
      .xml("rownumByFile")
      .help("Starts that number again for each file.");
  declare_file_facts(text.facts, options);
}

std::string from_base64(std::string_view text) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  uint32_t bits = 0;
  int count = 0;
  for (const char digit : text) {
    if (kDigits.find(digit) == std::string_view::npos) continue;
    bits = bits << 6 | kDigits.find(digit);
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

void declare_file(FileChoice& choice, Options& options) {
  declare_file_choice(choice, options);
  options.text(choice.cluster, "cluster")
      .xml("source_configuration_name")
      .injected("ENVIRONMENT")
      .help("The named Hadoop cluster that the path is on.");
}

void adjust_kettle(Settings& text, const Node& step) {
  for (FileChoice& choice : text.files) drop_cluster_mark(choice.cluster);
  if (step.text_at("type") == "HadoopFileInputPlugin" && text.fields.empty()) {
    text.header_names_fields = true;
  }
  text.old_rules = step.text_at("type") == "OldTextFileInput";
  // Kettle skips a line even for a header of none.
  if (step.flag_at("header")) text.header = std::max(text.header, 1);
  adjust_file_names(text.file_field, text.file_step, step);
  if (step.text_at("file/compression").empty() && step.flag_at("file/zipped")) {
    text.compression = files::Compression::Zip;
  }
  if (!step.text_at("filter").empty()) {
    const int64_t position = parse_integer(step.text_at("filter_position")).value_or(-1);
    text.filters = {{step.text_at("filter_string"), static_cast<int>(position),
                     step.flag_at("filter_is_positive"), step.flag_at("filter_is_last_line")}};
  }
  constexpr std::string_view kEncoded = "Base64: ";
  for (Settings::Filter& filter : text.filters) {
    const std::string& written = filter.text.raw;
    if (written.starts_with(kEncoded)) filter.text = from_base64(written.substr(kEncoded.size()));
  }
}

}  // namespace

void declare_read_text(ReadTextOptions& text, Options& options) {
  options.list(text.files, "files", declare_file)
      .xml("file")
      .side_by_side()
      .help("The files to read, in this order.");
  options.list(text.fields, "fields", declare_field)
      .xml("fields/field")
      .help(
          "Found in the header by name; by place with Kettle's behaviour or without a header. "
          "By default, every column, with the type that holds all its values.");
  options.flag(text.header_names_fields, "header_names_fields")
      .help(
          "With Kettle's behaviour and no `fields`, takes each column of the header as a string.");
  declare_inference(text.inference, options);
  declare_content(text, options);
  options.flag(text.add_to_result, "add_to_result")
      .injected("ADD_FILES_TO_RESULT")
      .xml("add_to_result_filenames")
      .absent("Y")
      .help("Adds the files to the result's files.");
  declare_file_names(text.file_field, text.file_step, options);
  options.flag(text.pass_fields, "pass_fields")
      .injected("PASS_THROUGH_FIELDS")
      .xml("passing_through_fields")
      .help("Puts that step's fields before the file's.");
  declare_errors(text, options);
  declare_added_fields(text, options);
  options.after_kettle([&text](const Node& step) { adjust_kettle(text, step); });
  options.passes_over(
      "accept_filenames|accept_field|header|nr_headerlines|footer|nr_footerlines|line_wrapped|"
      "nr_wraps|layout_paged|nr_lines_per_page|nr_lines_doc_header|include|include_field|rownum|"
      "rownum_field|file/zipped|enclosure_breaks|bad_line_files_extension|filter|"
      "filter_position|filter_string|filter_is_positive|filter_is_last_line");
}

void check_read_text(const ReadTextOptions& text, const BindContext& context) {
  text.inference.check(!text.fields.empty());
  require_kettle_behaviour(text.old_rules, "old_rules", context);
  check_file_names(text.files, text.file_field, text.file_step, context);
  const bool expects_errors =
      text.skip_bad_rows || text.skip_bad_files ||
      !(text.error_count_field + text.error_fields_field + text.error_text_field +
        text.notes.line_numbers_folder.raw + text.notes.missing_files_folder.raw)
           .empty();
  if (!context.conventions().kettle && expects_errors && !text.ignore_errors) {
    throw Error("bad_option", "the options for bad rows and files need \"ignore_errors: true\"");
  }
}

files::Dialect dialect_of(const ReadTextOptions& text, const Scope& scope) {
  files::TextRules rules =
      text.old_rules ? files::TextRules::KettleOldText : files::TextRules::KettleText;
  if (!scope.conventions().kettle) rules = files::TextRules::Rfc4180;
  return {rules, scope.resolve(text.separator), scope.resolve(text.quote),
          scope.resolve(text.escape)};
}

files::LineLayout layout_of(const ReadTextOptions& text, const Scope& scope) {
  files::LineLayout layout{
      .ends = text.line_ends,
      .skips_empty_lines = text.skip_empty_lines,
      .skip_lines = static_cast<size_t>(text.skip_lines),
      .header_lines = static_cast<size_t>(text.header),
      .footer_lines = static_cast<size_t>(text.footer),
      .wraps = static_cast<size_t>(text.wraps),
      .rows_per_page = static_cast<size_t>(text.rows_per_page),
  };
  if (text.layout == ReadTextOptions::Layout::Delimited && !text.old_rules) {
    layout.quoting = dialect_of(text, scope);
  }
  for (const auto& filter : text.filters) {
    layout.filters.push_back(
        {scope.resolve(filter.text), filter.position, filter.keep, filter.stop});
  }
  return layout;
}

std::vector<files::Extent> extents_of(const ReadTextOptions& text) {
  std::vector<files::Extent> extents;
  size_t next = 0;
  for (const auto& field : text.fields) {
    if (field.format.length < 0) {
      throw Error("missing_option", "a field of a fixed layout needs a length").field(field.name);
    }
    extents.emplace_back(field.position < 0 ? next : field.position, field.format.length);
    next = extents.back().position + extents.back().length;
  }
  return extents;
}

}  // namespace decant
