#include "base/cancellation.h"
#include "files/file_system.h"
#include "files/text/csv_splitter.h"
#include "sdk/step.h"
#include "steps/files/text_options.h"
#include "values/unicode.h"

namespace decant {
namespace {

struct ReadFixedOptions {
  struct Field : InputFieldOptions {
    int width = -1;
  };

  Text file;
  std::vector<Field> fields;
  bool header = false;
  bool line_ends = true;
  Text encoding;
  bool lazy = false;
  bool shared_by_copies = false;
  bool add_to_result = false;
};

void declare_field(ReadFixedOptions::Field& field, Options& options) {
  declare_input_field(field, options);
  options.number(field.width, "width").required().help("Its bytes in each record.");
}

void declare(ReadFixedOptions& fixed, Options& options) {
  options.text(fixed.file, "file").xml("filename").role(Role::Path).help("The file.");
  options.list(fixed.fields, "fields", declare_field)
      .xml("fields/field")
      .help("The parts of a record, from its start to its end.");
  options.flag(fixed.header, "header").help("Passes over the first record.");
  options.flag(fixed.line_ends, "line_ends")
      .xml("line_feed")
      .help("Whether a line end follows each record.");
  options.text(fixed.encoding, "encoding")
      .role(Role::Charset)
      .help("The character set. By default, the project's.");
  options.flag(fixed.lazy, "lazy")
      .xml("lazy_conversion")
      .help("Converts a value only when a step needs it.");
  options.flag(fixed.shared_by_copies, "shared_by_copies")
      .xml("parallel")
      .help("The copies of this step read the file once between them, instead of once each.");
  options.flag(fixed.add_to_result, "add_to_result")
      .xml("add_to_result_filenames")
      .help("Adds the file to the result's files.");
  // With the first two, Kettle divides the file among the copies.
  options.passes_over("line_width|file_type|buffer_size");
}

std::vector<files::TextField> fields_of(const ReadFixedOptions& fixed, const Scope& scope) {
  std::vector<files::TextField> fields;
  for (const auto& listed : fixed.fields) {
    if (listed.width < 0) throw Error("missing_option", "a field has no width").field(listed.name);
    fields.push_back(listed.resolved(scope, fixed.encoding, fixed.lazy));
  }
  return fields;
}

class ReadFixed : public Step {
 public:
  ReadFixed(const ReadFixedOptions& fixed, const BindContext& context)
      : fixed_(fixed),
        kettle_(context.conventions().kettle),
        path_(context.path(fixed.file)),
        charset_(charset_of(fixed.encoding, context)),
        recoder_(charset_),
        extends_ascii_(charset_.extends_ascii()),
        parser_(fields_of(fixed, context),
                kettle_ ? files::TextRules::KettleCsv : files::TextRules::Rfc4180,
                context.conventions()) {
    for (const auto& field : fixed.fields) width_ += field.width;
    if (path_.empty()) throw Error("missing_option", "no file is given").help("set \"file\"");
    if (width_ == 0)
      throw Error("missing_option", "no fields are listed").help("list the \"fields\" to read");
    if (width_ > files::kLongestRecord) throw files::record_too_long(0);
    files::file_system_of(path_);
  }

  const SchemaPtr& output() const { return parser_.schema(); }

  void finish(StepContext& context) override try {
    if (fixed_.shared_by_copies && context.copy() > 0) return;
    const auto source = files::file_system_of(path_).open(path_);
    if (fixed_.add_to_result) context.add_result_file(path_);
    Bytes block;
    for (bool is_last = false; !is_last;) {
      throw_if_stopped(context.stop());
      const size_t wanted =
          std::min(files::kBlockBytes, files::kMostCells * width_ / fixed_.fields.size()) + width_ +
          kLongestLineEnd;
      is_last = source->append_to(block, wanted) < wanted;
      std::string_view unread = block.view();
      if (records_ == 0 && !kettle_ && unread.starts_with("\uFEFF")) unread.remove_prefix(3);
      files::Cells cells{.width = fixed_.fields.size()};
      while (is_last ? has_record(unread) : unread.size() >= width_ + kLongestLineEnd)
        take_record(unread, cells, context.log());
      const files::TextRows rows =
          parser_.parse(std::move(cells), files::places_in_order(fixed_.fields.size()),
                        block.view(), charset_.name());
      context.count({.input = rows.batch.rows()});
      emit_rows(rows.batch, rows.rejections(path_, ""), context);
      std::memmove(block.data(), unread.data(), unread.size());
      block.truncate(unread.size());
    }
  } catch (Error& error) {
    error.at({path_});
    throw;
  }

 private:
  static constexpr size_t kLongestLineEnd = 2;

  static bool has_record(std::string_view rest) {
    return rest.find_first_not_of("\r\n\x1A") != std::string_view::npos;
  }

  void take_record(std::string_view& unread, files::Cells& cells, const Log& log) {
    std::string_view record = unread.substr(0, width_);
    unread.remove_prefix(record.size());
    ++records_;
    bool is_whole = record.size() == width_;
    if (fixed_.line_ends) {
      is_whole = is_whole &&
                 (unread.empty() || files::is_line_end(unread[0]) || unread == "\x1A") &&
                 record.find('\n') == std::string_view::npos;
      for (size_t taken = 0;
           taken < kLongestLineEnd && !unread.empty() && files::is_line_end(unread[0]); ++taken) {
        unread.remove_prefix(1);
      }
    }
    if (!is_whole) report_uneven(log);
    if (fixed_.header && records_ == 1) return;
    cells.lines.push_back(records_);
    for (const auto& field : fixed_.fields) {
      const std::string_view bytes = record.substr(0, field.width);
      record.remove_prefix(bytes.size());
      if (extends_ascii_ && is_ascii(bytes)) {
        cells.texts.push_back(bytes);
      } else {
        decoded_.clear();
        recoder_.decode(bytes, true, decoded_);
        cells.texts.push_back(cells.keep(std::string(decoded_.view())));
      }
    }
  }

  /// Kettle reads on by its widths, and some files rely on that.
  void report_uneven(const Log& log) {
    const std::string problem =
        message("record {} is not {} bytes long, as its fields are", records_, width_);
    if (!kettle_) {
      throw Error("bad_row", "{}", problem)
          .at({path_, records_})
          .help(
              "for lines of uneven length, or to count characters, use read_text with \"layout: "
              "fixed\"");
    }
    if (!std::exchange(has_warned_, true)) log.warn(message("{}: {}", path_, problem));
  }

  ReadFixedOptions fixed_;
  bool kettle_;
  std::string path_;
  files::Charset charset_;
  files::Recoder recoder_;
  bool extends_ascii_;
  files::RowParser parser_;
  size_t width_ = 0;
  int64_t records_ = 0;
  Bytes decoded_;
  bool has_warned_ = false;
};

Bound bind(const ReadFixedOptions& fixed, BindContext& context) {
  auto step = std::make_unique<ReadFixed>(fixed, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<ReadFixedOptions>& step) {
  step.name = "read_fixed";
  step.kettle = "FixedInput";
  step.family = "Files";
  step.summary = "Reads records that all have the same number of bytes.";
  step.example =
      "- read_fixed:\n    file: stock.dat\n    fields: [{name: code, width: 6}, {name: units, "
      "width: 4, type: integer}]";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
