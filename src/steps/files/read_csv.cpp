#include <algorithm>

#include "base/cancellation.h"
#include "files/file_system.h"
#include "files/text/csv_reader.h"
#include "sdk/partitioning.h"
#include "steps/files/file_facts.h"
#include "steps/files/file_parts.h"
#include "steps/files/inferred_fields.h"
#include "steps/files/input_files.h"
#include "steps/files/text_options.h"

namespace decant {
namespace {

enum class LineEnds { Any, Unix };

constexpr Choice kLineEndChoices[] = {
    {LineEnds::Any, "any", "mixed|DOS"},
    {LineEnds::Unix, "unix", "Unix"},
};

struct ReadCsvOptions {
  Text file;
  std::vector<InputFieldOptions> fields;
  InferenceOptions inference;
  bool header = true;
  Text separator = ",";
  Text quote = "\"";
  Text encoding;
  int skip_lines = 0;
  bool skip_empty_rows = false;
  Text file_field;
  bool keep_file_field = false;
  std::string row_number_field;
  bool add_to_result = false;
  bool lazy = false;
  bool shared_by_copies = false;
  bool unquoted_line_breaks = false;
  LineEnds line_ends = LineEnds::Any;
};

void declare_field(InputFieldOptions& field, Options& options) {
  declare_input_field(field, options);
  options.text(field.null_text, "null_if").yaml_only().help("A text that stands for NULL.");
}

void declare(ReadCsvOptions& csv, Options& options) {
  options.text(csv.file, "file")
      .xml("filename")
      .role(Role::Path)
      .help(
          "The file. A name that ends in .gz or .zip is unpacked. Without Kettle's behaviour, a "
          "folder gives its files in the order of their names.");
  options.list(csv.fields, "fields", declare_field)
      .xml("fields/field")
      .help(
          "Found in the header by name; by place with Kettle's behaviour or without a header. "
          "By default, every column, with the type that holds all its values.");
  declare_inference(csv.inference, options);
  options.flag(csv.header, "header")
      .injected("HEADER_PRESENT")
      .help("Whether the first row names the columns.");
  options.text(csv.separator, "separator")
      .injected("DELIMITER")
      .help("What stands between values.");
  options.text(csv.quote, "quote").xml("enclosure").help("What may stand around a value.");
  options.text(csv.encoding, "encoding").help("The character set. By default, the project's.");
  options.number(csv.skip_lines, "skip_lines")
      .yaml_only()
      .absent("0")
      .help("Lines to pass over first, such as a title.");
  options.flag(csv.skip_empty_rows, "skip_empty_rows")
      .yaml_only()
      .help("Drops rows of nothing but separators, which otherwise are rows of NULLs.");
  options.text(csv.file_field, "file_field")
      .xml("filename_field")
      .help("Where a step leads here, its field that names the files to read.");
  options.flag(csv.keep_file_field, "keep_file_field")
      .xml("include_filename")
      .help("Adds that field to the rows.");
  options.text(csv.row_number_field, "row_number_field")
      .xml("rownum_field")
      .help("Adds a field that counts the rows of each file from 1.");
  options.flag(csv.add_to_result, "add_to_result")
      .xml("add_filename_result")
      .help("Adds the file to the result's files.");
  options.flag(csv.lazy, "lazy")
      .xml("lazy_conversion")
      .help("Converts a value only when a step needs it.");
  options.flag(csv.shared_by_copies, "shared_by_copies")
      .xml("parallel")
      .help("The copies of this step read the file once between them, instead of once each.");
  options.flag(csv.unquoted_line_breaks, "unquoted_line_breaks")
      .xml("newline_possible")
      .help("With Kettle's behaviour, only the last value of a row ends at a line end.");
  options.choice(csv.line_ends, "line_ends", kLineEndChoices)
      .xml("format")
      .forgiving()
      .help("With Kettle's behaviour, `unix` ends a row at each carriage return or line feed.");
  options.after_kettle([&csv](const Node& step) {
    csv.unquoted_line_breaks = step.flag_at("newline_possible", !csv.shared_by_copies);
  });
  options.passes_over("buffer_size");
}

bool is_folder(const std::string& path) {
  const std::optional<files::FileInfo> info = files::file_system_of(path).info(path);
  return info && info->is_folder;
}

class ReadCsv : public Step {
 public:
  ReadCsv(const ReadCsvOptions& csv, BindContext& context, std::optional<TaskFiles> task = {})
      : csv_(csv),
        kettle_(context.conventions().kettle),
        dialect_{kettle_ ? files::TextRules::KettleCsv : files::TextRules::Rfc4180,
                 context.resolve(csv.separator), context.resolve(csv.quote)},
        charset_(charset_of(csv.encoding, context)) {
    // Kettle users give one odd character for both, to read whole lines.
    if (kettle_ && dialect_.quote == dialect_.separator) dialect_.quote.clear();
    check_separator(dialect_);
    if (task) {
      is_task_ = true;
      for (const FilePart& part : task->parts)
        waiting_.push_back({part, context.resolve(csv.file)});
      if (csv.fields.empty() && !task->fields.empty()) {
        set_fields(std::move(task->fields), context);
        return;
      }
    } else if (context.has_input()) {
      if (!context.input_was_empty()) {
        name_index_ = context.input()->index(context.resolve(csv.file_field));
      }
    } else {
      path_ = context.path(csv.file);
      if (path_.empty()) throw Error("missing_option", "no file is given").help("set \"file\"");
      files::file_system_of(path_);
    }
    std::vector<files::TextField> fields;
    fields.reserve(csv.fields.size());
    for (const auto& field : csv.fields)
      fields.push_back(field.resolved(context, csv.encoding, csv.lazy));
    if (!fields.empty()) {
      set_fields(std::move(fields), context);
    } else if (kettle_ || !csv.header) {
      throw Error("missing_option", "no fields are listed").help("list the \"fields\" to read");
    }
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    for (const std::string& name : file_names_in(batch, name_index_, context.conventions())) {
      line_up(context.local_path(name), name);
      if (csv_.fields.empty()) continue;
      for (const File& file : std::exchange(waiting_, {})) read(file, context);
    }
  }

  void finish(StepContext& context) override {
    // One copy already reads on every core.
    const bool leaves_it_to_first = csv_.shared_by_copies && context.copy() > 0;
    if (!path_.empty() && !leaves_it_to_first) line_up(path_, context.resolve(csv_.file));
    if (csv_.fields.empty() && !is_task_) infer_fields(context);
    for (const File& file : waiting_) read(file, context);
    if (csv_.fields.empty()) context.emit(output_ ? Batch(output_) : Batch());
  }

  std::vector<std::string> divide(const Portions& portions, int attempt, StepContext& context) {
    line_up(path_, {});
    if (csv_.fields.empty()) infer_fields(context);
    std::vector<files::FileInfo> found;
    for (const File& each : waiting_) {
      const std::string& path = each.part.file.path;
      const files::FileSystem& system = files::file_system_of(path);
      const std::optional<files::FileInfo> file = system.info(path);
      // Opening it tells what is wrong.
      if (!file || file->is_folder) system.open(path);
      found.emplace_back(file.value()).path = path;
    }
    const auto is_plain = [&](const std::string& path) {
      return compression_of(files::Compression::ByName, path, context.conventions()) ==
             files::Compression::None;
    };
    return divide_files(found, inferred_, portions, {{charset_, dialect_.quote, is_plain}},
                        attempt);
  }

 private:
  struct File {
    FilePart part;
    /// As the option or the row spelled it.
    std::string name;
  };

  void line_up(const std::string& path, const std::string& name) {
    if (kettle_ || !is_folder(path)) return waiting_.push_back({{{path}}, name});
    for (const files::FileInfo& file : data_files_in(path)) waiting_.push_back({{file}, name});
  }

  void infer_fields(StepContext& context) {
    const auto rereads = [](const File& file) { return can_read_twice(file.part.file.path); };
    if (!csv_.inference.infer_types || !std::ranges::all_of(waiting_, rereads)) return;
    inference_.emplace(csv_.inference, FieldInference::Source::HeadedText);
    for (const File& file : waiting_) read(file, context);
    if (!inference_->empty()) {
      inferred_ = inference_->fields(context.log());
      set_fields(inferred_, context);
    }
    inference_.reset();
  }

  bool adds_file_name() const { return csv_.keep_file_field && !csv_.file_field.empty(); }

  void set_fields(std::vector<files::TextField> fields, const Scope& scope) {
    parser_.emplace(std::move(fields), dialect_.rules, scope.conventions());
    Schema schema = *parser_->schema();
    const auto add = [&](const std::string& name, Type type, int length) {
      Field field = make_field(name, type, scope.conventions());
      field.format.length = length;
      field.origin = scope.name();
      schema.add(std::move(field));
    };
    if (adds_file_name()) add(csv_.file_field.raw, Type::String, -1);
    if (!csv_.row_number_field.empty()) add(csv_.row_number_field, Type::Integer, 10);
    output_ = share(std::move(schema));
  }

  /// How to read the rows below the header.
  struct Layout {
    files::CsvSplitter::Shape shape;
    std::vector<size_t> places;
  };

  Layout kettle_layout(files::CsvReader& reader) const {
    const size_t width = csv_.fields.size();
    files::CsvSplitter::Shape shape{width, {}, csv_.line_ends != LineEnds::Unix};
    if (csv_.unquoted_line_breaks) {
      // Kettle takes the header's count for the place where a row may end, and ignores its names.
      const size_t columns = csv_.header ? reader.peek_record().width : width;
      shape.only_end_after = columns - 1;
    }
    if (csv_.header) reader.take_record(shape);
    return {shape, files::places_in_order(width)};
  }

  Layout rfc_layout(files::CsvReader& reader, const std::string& path, const std::string& charset,
                    const Scope& scope) {
    files::CsvSplitter::Shape shape{.skips_empty_rows = csv_.skip_empty_rows};
    if (!csv_.header) {
      shape.width = csv_.fields.size();
      return {shape, files::places_in_order(shape.width)};
    }
    const files::Cells names = reader.take_record({.skips_empty_rows = true});
    if (names.rows() == 0) throw missing_header();
    const files::Header header(names, reader.dialect(), charset);
    if (!parser_) set_fields(csv_.inference.as_text(header.as_fields()), scope);
    doubts_.look_at(header, any_trims(csv_.fields), path, scope.log());
    shape.width = header.size();
    return {shape, header.places_of(*parser_->schema(), csv_.fields.empty())};
  }

  void read(const File& file, StepContext& context) {
    if (is_task_) file.part.check_same();
    try {
      read(file.part, file.name, context);
    } catch (const Error& error) {
      throw file.part.located(error);
    }
  }

  void read(const FilePart& part, const std::string& name, StepContext& context) {
    const std::string& path = part.file.path;
    const auto compression =
        compression_of(files::Compression::ByName, path, context.conventions());
    files::TextSource text(part.open_start(compression), charset_);
    files::CsvReader reader(text, dialect_, std::max(csv_.skip_lines, 0));
    if (part.is_first() && !part.is_last() &&
        reader.peek_record({.skips_empty_rows = true}).rows() == 0)
      throw wrong_cut();
    const Layout layout =
        kettle_ ? kettle_layout(reader) : rfc_layout(reader, path, text.charset().name(), context);
    std::optional<files::TextSource> range;
    if (part.is_first()) {
      if (!part.is_last() && reader.is_at_end()) throw wrong_cut();
      if (csv_.add_to_result && !inference_) context.add_result_file(path);
      if (csv_.header && kettle_) context.count({.input = 1});
    } else {
      reader.jump_to(range.emplace(part.open_range(), text.charset()));
    }
    if (!part.is_last()) reader.expect_more();
    int64_t rows_before = 0;
    reader.read(layout.shape, *parser_, layout.places, [&](const files::TextRows& rows) {
      throw_if_stopped(context.stop());
      if (inference_) return inference_->add(rows, path, reader.dialect().separator);
      context.count({.input = rows.batch.rows()});
      if (doubts_.would_warn(rows)) doubts_.look_at(part.located(rows), path, context.log());
      emit_rows(extended(rows.batch, name, rows_before), rejections_of(rows, path, context),
                context);
      rows_before += static_cast<int64_t>(rows.batch.rows());
    });
    if (!part.is_last() && !reader.is_at_end()) throw wrong_cut();
  }

  Rejections rejections_of(const files::TextRows& rows, const std::string& path,
                           const BindContext& context) const {
    Rejections rejections = rows.rejections(path, "CSVINPUT001");
    if (!kettle_ || !context.has_error_hop()) return rejections;
    // Where an error row should name the fields, Kettle names their types.
    auto problem = rows.problems.begin();
    for (Rejection& rejection : rejections) {
      std::vector<std::string> types;
      for (; std::ssize(types) < rejection.count; ++problem) {
        types.push_back(kettle_type(rows.batch.field(problem->field)) + "<binary-string>");
      }
      rejection.field = join(types, ", ");
    }
    return rejections;
  }

  Batch extended(const Batch& batch, const std::string& name, int64_t rows_before) const {
    std::vector<Column> more;
    if (adds_file_name()) more.push_back(Column::repeat(Value::of_text(name), batch.rows()));
    if (!csv_.row_number_field.empty()) {
      more.push_back(counting_from(rows_before + 1, batch.rows()));
    }
    return batch.extended(output_, more);
  }

  ReadCsvOptions csv_;
  bool kettle_;
  files::Dialect dialect_;
  files::Charset charset_;
  std::string path_;
  size_t name_index_ = 0;
  std::optional<files::RowParser> parser_;
  /// Without a list of fields, no file is read until all are known.
  std::vector<File> waiting_;
  /// Set while the files are read for their types.
  std::optional<FieldInference> inference_;
  std::vector<files::TextField> inferred_;
  /// Of a cluster, whose driver has chosen what is waiting.
  bool is_task_ = false;
  SchemaPtr output_;
  DoubtfulText doubts_;
};

void check_options(const ReadCsvOptions& csv, const BindContext& context) {
  require_kettle_behaviour(csv.unquoted_line_breaks, "unquoted_line_breaks", context);
  require_kettle_behaviour(csv.line_ends != LineEnds::Any, "line_ends", context);
  csv.inference.check(!csv.fields.empty());
  const bool names_null = std::ranges::any_of(
      csv.fields, [](const InputFieldOptions& field) { return !field.null_text.empty(); });
  if (context.conventions().kettle && (csv.skip_empty_rows || names_null)) {
    throw Error("bad_option", "Kettle's CSV input has no \"skip_empty_rows\" or \"null_if\"")
        .help("use read_text");
  }
  if (csv.shared_by_copies && context.copies() > 1 && context.has_input()) {
    throw Error("unsupported_option",
                "decant does not support running in parallel on file names from a step")
        .help("use one copy, which reads on every core");
  }
}

Bound bind(const ReadCsvOptions& csv, BindContext& context) {
  check_options(csv, context);
  auto step = std::make_unique<ReadCsv>(csv, context);
  return {step->output(), std::move(step)};
}

Partitioning partitioning(const ReadCsvOptions& csv, const Scope& /*scope*/) {
  if (!csv.row_number_field.empty()) return Partitioning::single("it numbers its rows");
  return {
      .kind = Partitioning::Kind::Reads,
      .paths = [&](const Scope& scope) { return std::vector{scope.path(csv.file)}; },
      .hindrance =
          [&](const Scope& scope) {
            const bool takes_header = csv.fields.empty() && !csv.inference.infer_types;
            return takes_header && is_folder(scope.path(csv.file))
                       ? "its first file names its fields"
                       : "";
          },
      .cut =
          [&](StepContext& context, const Portions& portions, int attempt) {
            check_options(csv, context);
            return ReadCsv(csv, context).divide(portions, attempt, context);
          },
      .read_part = [&](BindContext& context, const std::string& part) -> Bound {
        auto step = std::make_unique<ReadCsv>(csv, context, TaskFiles::from_text(part));
        return {step->output(), std::move(step)};
      },
  };
}

void describe(StepSpec<ReadCsvOptions>& step) {
  step.name = "read_csv";
  step.kettle = "CsvInput";
  step.family = "Files";
  step.summary = "Reads a delimited text file.";
  step.example = "- read_csv:\n    file: staff.csv\n    fields: [name, {name: hired, type: date}]";
  step.source = true;
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
