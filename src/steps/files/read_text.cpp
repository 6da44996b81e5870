#include <algorithm>

#include "base/cancellation.h"
#include "base/ordered_work.h"
#include "files/text/csv_splitter.h"
#include "files/text/header.h"
#include "files/text/record_cutter.h"
#include "sdk/partitioning.h"
#include "steps/files/added_fields.h"
#include "steps/files/file_parts.h"

namespace decant {
namespace {

using files::FileInfo;

class ReadText : public Step {
 public:
  ReadText(const ReadTextOptions& text, BindContext& context)
      : text_(text),
        kettle_(context.conventions().kettle),
        is_fixed_(text.layout == ReadTextOptions::Layout::Fixed),
        charset_(charset_of(text.encoding, context)),
        layout_(layout_of(text, context)),
        cutter_{dialect_of(text, context), text.fields.size()},
        limit_(context.resolve_integer(text.limit, 0, "the limit")),
        added_(text, context),
        last_values_(text.fields.size()) {
    if (is_fixed_) {
      cutter_.extents = extents_of(text);
    } else {
      check_separator(cutter_.dialect);
    }
    if (!text.file_field.empty() && text.pass_fields) {
      passed_ = text.file_step.empty() ? context.input() : context.info_fields(text.file_step);
    }
    if (text.fields.empty() && matches_header()) return;
    if (text.fields.empty() && !kettle_) {
      throw Error("missing_option", "no fields are listed").help("list the \"fields\" to read");
    }
    std::vector<files::TextField> fields;
    for (const auto& listed : text.fields) {
      Format& format = fields.emplace_back(listed.resolved(context)).field.format;
      format.lenient_date = text.lenient_dates;
      format.locale = text.date_locale;
    }
    set_fields(std::move(fields), context);
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    if (!text_.file_field.empty() && text_.file_step.empty()) read_named(batch, context);
  }

  void finish(StepContext& context) override {
    if (parts_) {
      for (FilePart& part : *parts_) {
        part.check_same();
        read({part}, context);
      }
    } else if (text_.file_field.empty()) {
      for (const FileInfo& file : listed_files(context)) take({{file}}, context);
    } else if (!text_.file_step.empty()) {
      while (const auto batch = context.read_info(text_.file_step)) read_named(*batch, context);
    }
    infer_fields(context);
    for (Reading& each : waiting_) read(std::move(each), context);
    if (bad_rows_ > 0) {
      context.log().warn(message("{} had errors, which were ignored", counted(bad_rows_, "row")));
    }
    if (text_.fields.empty()) context.emit(output_ ? Batch(output_) : Batch());
  }

  std::vector<std::string> divide(const Portions& portions, int attempt, StepContext& context) {
    const std::vector<FileInfo> found = listed_files(context);
    if (text_.fields.empty()) {
      for (const FileInfo& file : found) waiting_.push_back({{file}});
      infer_fields(context);
    }
    const bool lines_stand_alone = layout_.footer_lines == 0 && layout_.wraps == 0 &&
                                   layout_.rows_per_page == 0 &&
                                   std::ranges::none_of(layout_.filters, &files::LineFilter::stops);
    if (!lines_stand_alone) return divide_files(found, inferred_, portions);
    const auto is_plain = [&](const std::string& path) {
      return compression_of(text_.compression, path, context.conventions()) ==
             files::Compression::None;
    };
    return divide_files(found, inferred_, portions, {{charset_, cutter_.dialect.quote, is_plain}},
                        attempt);
  }

  void read_only(TaskFiles task, const Scope& scope) {
    parts_ = std::move(task.parts);
    if (!task.fields.empty()) set_fields(std::move(task.fields), scope);
  }

 private:
  /// A file that is being read.
  struct Reading : FilePart {
    /// The row that named it.
    Batch named_by;
    std::string charset;
    files::RecordCutter cutter;
    std::vector<size_t> places;
    int64_t rows = 0;
    std::unique_ptr<files::ByteSink> bad_lines;
  };

  bool matches_header() const {
    const bool is_asked = !kettle_ || (text_.header_names_fields && text_.fields.empty());
    return is_asked && !is_fixed_ && text_.header > 0;
  }

  void set_fields(std::vector<files::TextField> fields, const Scope& scope) {
    parser_.emplace(std::move(fields), cutter_.dialect.rules, scope.conventions());
    Schema schema = passed_ ? *passed_ : Schema();
    for (const Field& field : *parser_->schema()) schema.add(field);
    added_.append_fields(schema);
    output_ = share(std::move(schema));
  }

  /// Without a list of fields, no file is read until all are known.
  void take(Reading reading, StepContext& context) {
    if (!text_.fields.empty() || !matches_header()) return read(std::move(reading), context);
    waiting_.push_back(std::move(reading));
  }

  std::vector<FileInfo> listed_files(StepContext& context) const {
    InputFiles input = find_data_files(text_.files, context);
    for (const InputFiles::Missing& missing : input.missing) {
      if (!text_.ignore_errors) throw Error(missing.error);
      text_.notes.note_missing(missing, context);
    }
    return std::move(input.found);
  }

  void infer_fields(StepContext& context) {
    const auto rereads = [](const Reading& each) { return can_read_twice(each.file.path); };
    if (waiting_.empty() || kettle_ || !text_.inference.infer_types ||
        !std::ranges::all_of(waiting_, rereads)) {
      return;
    }
    inference_.emplace(text_.inference, FieldInference::Source::HeadedText);
    for (const Reading& each : waiting_) read({{each.file}}, context);
    if (!inference_->empty()) {
      inferred_ = inference_->fields(context.log());
      set_fields(inferred_, context);
    }
    inference_.reset();
    taken_ = 0;
  }

  void read_named(const Batch& batch, StepContext& context) {
    if (batch.empty()) return;
    const size_t index = batch.schema()->index(text_.file_field);
    const std::vector<std::string> names = file_names_in(batch, index, context.conventions());
    for (size_t row = 0; row < names.size(); ++row) {
      take({{file_named(names[row], context)}, batch.slice(row, 1)}, context);
    }
  }

  void skip_bad_file(const FileInfo& file, const Error& error, StepContext& context) const {
    context.log().warn(message("skipping {}: {}", file.path, error.what()));
    Schema schema;
    std::vector<Value> values;
    const auto add = [&](const Text& name, std::string_view value) {
      if (trim(name.raw).empty()) return;
      schema.add({context.resolve(name)});
      values.push_back(Value::of_text(value));
    };
    add(text_.bad_file_field, file.path);
    add(text_.bad_file_message_field, error.what());
    if (values.empty() || !context.has_error_hop()) return;
    context.reject(Batch::of_row(share(std::move(schema)), values),
                   {{.message = file.path, .code = "ERROR_CODE", .location = {file.path}}});
  }

  void find_columns(const files::LineReader& lines, Reading& reading, const Scope& scope) {
    reading.cutter = cutter_;
    reading.places = files::places_in_order(cutter_.width);
    if (lines.dialect()) reading.cutter.dialect = *lines.dialect();
    // Kettle counts characters unless the step names a character set.
    if (is_fixed_ && text_.unit == ReadTextOptions::Unit::Bytes &&
        !(kettle_ && text_.encoding.empty())) {
      reading.cutter.byte_charset.emplace(reading.charset);
    }
    if (!matches_header()) return;
    files::Cells names;
    if (const files::TextRecord* record = lines.header()) {
      files::CsvSplitter(reading.cutter.dialect, {})
          .split(record->text, true, 1, record->line, names);
    }
    if (names.failure) throw Error(*names.failure);
    if (names.rows() == 0) throw missing_header();
    const files::Header header(names, reading.cutter.dialect, reading.charset);
    if (!parser_) set_fields(text_.inference.as_text(header.as_fields()), scope);
    doubts_.look_at(header, any_trims(text_.fields), reading.file.path, scope.log());
    reading.cutter.width = header.size();
    reading.places = header.places_of(*parser_->schema(), text_.fields.empty());
  }

  void read(Reading reading, StepContext& context) {
    // Kettle's newer step goes on to the next file after its limit, and takes one row from each.
    if (is_at_limit(0) && (!kettle_ || text_.old_rules)) return;
    const std::string& path = reading.file.path;
    std::optional<files::TextSource> source;
    std::optional<files::LineReader> lines;
    try {
      const auto compression = compression_of(text_.compression, path, context.conventions());
      source.emplace(reading.open_start(compression), charset_);
      lines.emplace(*source, layout_);
      reading.charset = source->charset().name();
      if (reading.is_first() && !reading.is_last() && lines->is_at_end()) throw wrong_cut();
      find_columns(*lines, reading, context);
    } catch (Error& error) {
      if (reading.is_first() && !reading.is_last()) throw reading.located(error);
      error.at({path});
      if (!text_.ignore_errors || !text_.skip_bad_files) throw;
      if (!inference_) skip_bad_file(reading.file, error, context);
      return;
    }
    if (text_.add_to_result && !inference_ && reading.is_first()) context.add_result_file(path);
    std::optional<files::TextSource> range;
    if (!reading.is_first()) lines->jump_to(range.emplace(reading.open_range(), source->charset()));
    try {
      read_rows(*lines, reading, context);
    } catch (const Error& error) {
      throw reading.located(error);
    }
    if (reading.bad_lines) reading.bad_lines->close();
  }

  bool is_at_limit(int64_t more) const { return limit_ > 0 && taken_ + more >= limit_; }

  void read_rows(files::LineReader& lines, Reading& reading, StepContext& context) {
    OrderedWork work;
    files::TextRecord record;
    int64_t taken = 0;
    for (bool goes_on = true; goes_on;) {
      throw_if_stopped(context.stop());
      const auto block = std::make_shared<files::RecordBlock>();
      while (goes_on && block->text.size() < files::kBlockBytes &&
             block->entries.size() * (reading.cutter.width + 1) < files::kMostCells) {
        goes_on = lines.next(record);
        if (!goes_on || is_blank(record, reading)) continue;
        block->add(record);
        taken = kettle_ ? lines.lines_taken() : taken + 1;
        goes_on = !is_at_limit(taken);
      }
      work.add([this, block, &reading, &context]() -> OrderedWork::Completion {
        auto rows = parser_->parse(reading.cutter.cut(*block), reading.places, block->text.view(),
                                   reading.charset);
        return [this, block, rows = std::move(rows), &reading, &context] {
          deliver(rows, *block, reading, context);
        };
      });
    }
    work.finish();
    if (kettle_) taken = lines.lines_taken();
    taken_ += taken;
    if (inference_) return;
    context.count({.input = static_cast<uint64_t>(taken - reading.rows),
                   .updated = kettle_ && reading.is_first()});
  }

  bool is_blank(const files::TextRecord& record, const Reading& reading) const {
    const std::string& separator = reading.cutter.dialect.separator;
    if (text_.skip_empty_rows && record.text.find_first_not_of(separator) == std::string::npos)
      return true;
    return !kettle_ && text_.skip_empty_lines && reading.cutter.width > 1 &&
           record.text.find_first_not_of(' ') == std::string::npos;
  }

  /// Notes the errors that are ignored, and returns the rows that stay.
  Rows ignore_errors(const files::TextRows& rows, const files::RecordBlock& block, Reading& reading,
                     StepContext& context) {
    Rows kept = files::places_in_order(rows.batch.rows());
    if (!text_.ignore_errors) return kept;
    size_t previous = kNoRow;
    for (const files::TextProblem& problem : rows.problems) {
      if (std::exchange(previous, problem.row) != problem.row) ++bad_rows_;
      if (text_.skip_bad_rows) kept[problem.row] = kNoRow;
      const auto& entry = block.entries[problem.row];
      context.log().detailed(message("{}:{}: {}", reading.file.path, entry.line, problem.message));
      if (text_.notes.line_numbers_folder.empty()) continue;
      if (!reading.bad_lines) {
        reading.bad_lines = text_.notes.open_line_numbers(reading.file.name(), context);
      }
      reading.bad_lines->write(std::to_string(kettle_ ? entry.kept_before : entry.line) +
                               context.conventions().line_end);
    }
    std::erase(kept, kNoRow);
    return kept;
  }

  void deliver(const files::TextRows& rows, const files::RecordBlock& block, Reading& reading,
               StepContext& context) {
    if (inference_)
      return inference_->add(rows, reading.file.path, reading.cutter.dialect.separator);
    if (doubts_.would_warn(rows))
      doubts_.look_at(reading.located(rows), reading.file.path, context.log());
    const Rows kept = ignore_errors(rows, block, reading, context);
    const Batch own = kept.size() == rows.batch.rows() ? rows.batch : rows.batch.take(kept);
    std::vector<Column> columns;
    for (size_t i = 0; passed_ && i < passed_->size(); ++i) {
      columns.push_back(Column::repeat(reading.named_by.value(0, i), kept.size()));
    }
    for (size_t i = 0; i < own.stored().size(); ++i) {
      const bool repeats = i < text_.fields.size() && text_.fields[i].repeat;
      columns.push_back(repeats ? with_nulls_repeated(own.column(i), last_values_[i])
                                : own.column(i));
    }
    added_.append_columns(rows, kept, reading.file, {reading.rows, written_}, columns);
    reading.rows += std::ssize(rows.lines);
    written_ += std::ssize(kept);
    context.count({.input = rows.lines.size()});

    const Rejections rejections =
        text_.ignore_errors ? Rejections() : rows.rejections(reading.file.path, "");
    // In Kettle this step's error hop takes only files.
    if (kettle_ && !rejections.empty()) {
      const Rejection& first = rejections.front();
      throw Error("bad_value", "{}", first.message)
          .at(first.location)
          .field(first.field)
          .help(first.help);
    }
    emit_rows({output_, std::move(columns), kept.size()}, rejections, context);
  }

  ReadTextOptions text_;
  bool kettle_;
  bool is_fixed_;
  files::Charset charset_;
  files::LineLayout layout_;
  files::RecordCutter cutter_;
  int64_t limit_;
  AddedFields added_;
  SchemaPtr passed_;
  std::optional<files::RowParser> parser_;
  std::vector<Reading> waiting_;
  /// Set while the files are read for their types.
  std::optional<FieldInference> inference_;
  std::vector<files::TextField> inferred_;
  /// In a task of a cluster.
  std::optional<std::vector<FilePart>> parts_;
  SchemaPtr output_;
  std::vector<Value> last_values_;
  DoubtfulText doubts_;
  /// What counts towards the limit.
  int64_t taken_ = 0;
  int64_t written_ = 0;
  uint64_t bad_rows_ = 0;
};

Bound bind(const ReadTextOptions& text, BindContext& context) {
  check_read_text(text, context);
  auto step = std::make_unique<ReadText>(text, context);
  return {step->output(), std::move(step)};
}

/// Why the step must see all its files in turn, or nothing.
std::string_view need_for_all_files(const ReadTextOptions& text, const Scope& scope) {
  if (scope.resolve_integer(text.limit, 0, "the limit") > 0) return "it has a limit";
  if (!text.row_number_field.empty()) return "it numbers its rows";
  if (text.ignore_errors) return "it ignores errors, which it counts and notes";
  if (std::ranges::any_of(text.fields, &ReadTextOptions::Field::repeat)) {
    return "it repeats values of earlier rows";
  }
  if (text.fields.empty() && (scope.conventions().kettle || !text.inference.infer_types)) {
    return "its first file names its fields";
  }
  return text.file_field.empty() ? "" : "its rows name its files";
}

Partitioning partitioning(const ReadTextOptions& text, const Scope& scope) {
  if (const auto why = need_for_all_files(text, scope); !why.empty()) {
    return Partitioning::single(std::string(why));
  }
  return {
      .kind = Partitioning::Kind::Reads,
      .paths = [&](const Scope& driver) { return chosen_paths(text.files, driver); },
      .cut =
          [&](StepContext& context, const Portions& portions, int attempt) {
            check_read_text(text, context);
            return ReadText(text, context).divide(portions, attempt, context);
          },
      .read_part = [&](BindContext& context, const std::string& part) -> Bound {
        auto step = std::make_unique<ReadText>(text, context);
        step->read_only(TaskFiles::from_text(part), context);
        return {step->output(), std::move(step)};
      },
  };
}

void describe(StepSpec<ReadTextOptions>& step) {
  step.name = "read_text";
  step.kettle = "TextFileInput|OldTextFileInput|HadoopFileInputPlugin";
  step.family = "Files";
  step.summary = "Reads many text files, delimited or of fixed width, and picks their lines.";
  step.example =
      "- read_text:\n    files: incoming/*.csv.gz\n    footer: 1\n    file_name_field: file";
  step.source = true;
  step.implement(declare_read_text, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
