#include "steps/files/write_text_options.h"

#include "options/switched_text.h"
#include "sdk/named_cluster.h"

namespace decant {
namespace {

using LineEnd = WriteTextOptions::LineEnd;

// Kettle takes any word that it does not know for the system's line end.
constexpr Choice kLineEndChoices[] = {
    {LineEnd::Default, "default", "system"},
    {LineEnd::Unix, "unix", "UNIX"},
    {LineEnd::Dos, "dos", "DOS"},
    {LineEnd::Return, "cr", "CR"},
    {LineEnd::None, "none", "None"},
};

void declare_field(WriteTextOptions::Field& field, Options& options) {
  options.input_field(field.name, "name")
      .required()
      .help("The field to write.")
      .injected("OUTPUT_FIELDNAME");
  declare_format(field.format, options);
  options.text(field.null_text, "null_as")
      .xml("nullif")
      .help("The text for a NULL.")
      .injected("OUTPUT_NULL");
}

void declare_content(WriteTextOptions& text, Options& options) {
  options.flag(text.header, "header").help("Starts each file with the fields' names.");
  options.flag(text.footer, "footer").help("Ends each file with them.");
  options.text(text.last_line, "last_line")
      .xml("endedLine")
      .help("A text after all rows. With Kettle's behaviour, no line end follows it.")
      .injected("ADD_ENDING_LINE");
  options.text(text.separator, "separator").help("What stands between values.");
  options.text(text.quote, "quote").xml("enclosure").help("What stands around a quoted value.");
  options.flag(text.quote_strings, "quote_strings")
      .xml("enclosure_forced")
      .help("Quotes every string.")
      .injected("FORCE_ENCLOSURE");
  options.flag(text.quote_where_needed, "quote_where_needed")
      .injected("DISABLE_ENCLOSURE_FIX")
      .xml("enclosure_fix_disabled")
      .inverted()
      .absent("Y")
      .help("Quotes a value that holds a separator or a quote.");
  options.flag(text.pad, "pad")
      .xml("file/pad")
      .help(
          "Pads each value to its field's length, for a file of fixed width. Kettle's behaviour "
          "pads strings either way, and with this ignores `quote_strings`.")
      .injected("RIGHT_PAD_FIELDS");
  options.flag(text.unformatted, "unformatted")
      .xml("file/fast_dump")
      .help("With Kettle's behaviour, writes values as Java prints them.")
      .injected("FAST_DATA_DUMP");
  options.choice(text.line_end, "line_end", kLineEndChoices)
      .xml("format")
      .forgiving()
      .help("What ends a row. By default, the project's line end.");
  options.text(text.encoding, "encoding").help("The character set. By default, the project's.");
  options.choice(text.compression, "compression", kCompressionChoices)
      .absent("None")
      .help("How the file is packed. `by_name` knows .gz and .zip.");
}

void declare_naming(WriteTextOptions& text, Options& options) {
  options.custom("file_field", switched_text(text.file_field, "fileNameInField", "fileNameField"))
      .xml("")
      .help("A field that names each row's file, in place of `file`.");
  options.text(text.extension, "extension")
      .xml("file/extention")
      .help("Ends the name, after a dot.")
      .injected("EXTENSION");
  options.flag(text.date_in_name, "date_in_name")
      .xml("file/add_date")
      .help("Adds _yyyyMMdd.")
      .injected("INC_DATE_IN_FILENAME");
  options.flag(text.time_in_name, "time_in_name")
      .xml("file/add_time")
      .help("Adds _HHmmss.")
      .injected("INC_TIME_IN_FILENAME");
  options
      .custom("time_format_in_name", switched_text(text.time_format_in_name, "file/SpecifyFormat",
                                                   "file/date_time_format"))
      .xml("")
      .help("A date pattern to add in place of those two.");
  options.flag(text.copy_in_name, "copy_in_name")
      .xml("file/split")
      .help("Adds the number of the step's copy, from _0.");
  options.flag(text.partition_in_name, "partition_in_name")
      .xml("file/haspartno")
      .help("With Kettle's behaviour, adds _null, as Kettle does for a step without partitions.");
  options.flag(text.one_file, "one_file")
      .yaml_only()
      .help("With `--spark`, the driver writes one file, instead of each task a part in a folder.");
  options.text(text.split_every, "split_every")
      .xml("file/splitevery")
      .help(
          "The most rows in a file, whose names then count from _0. Kettle's behaviour counts "
          "the header and the footer too.");
}

}  // namespace

void declare_write_text(WriteTextOptions& text, Options& options) {
  options.text(text.file, "file")
      .xml("file/name")
      .role(Role::Path)
      .help("The file to write.")
      .injected("FILENAME");
  options.text(text.cluster, "cluster")
      .xml("file/source_configuration_name")
      .help("The named Hadoop cluster that `file` is on.");
  options.list(text.fields, "fields", declare_field)
      .xml("fields/field")
      .help("The fields to write. By default, all.");
  declare_content(text, options);
  options.flag(text.append, "append").xml("file/append").help("Adds to the file if it is there.");
  options.flag(text.create_folder, "create_folder")
      .xml("create_parent_folder")
      .absent("Y")
      .help("Makes the file's folder if it is missing.");
  options.flag(text.only_with_rows, "only_with_rows")
      .injected("DO_NOT_CREATE_FILE_AT_STARTUP")
      .xml("file/do_not_open_new_file_init")
      .help("Leaves the file alone when no row arrives.");
  options.flag(text.add_to_result, "add_to_result")
      .injected("ADD_TO_RESULT")
      .xml("file/add_to_result_filenames")
      .absent("Y")
      .help("Adds the files to the result's files.");
  declare_naming(text, options);
  options.unsupported("file/is_command", "running the file name as a command");
  options.unsupported("file/servlet_output", "passing the output to a servlet");
  options.after_kettle([&text](const Node& step) {
    drop_cluster_mark(text.cluster);
    if (step.flag_at("fileNameInField") && text.file_field.empty()) {
      throw Error("missing_option", "the step takes its file name from a field, but names none");
    }
    if (step.text_at("compression").empty() && step.flag_at("file/zipped")) {
      text.compression = files::Compression::Zip;
    }
  });
  options.passes_over(
      "fileNameInField|fileNameField|file/SpecifyFormat|file/date_time_format|file/zipped|"
      "fields/field/type|NamedCluster");
}

}  // namespace decant
