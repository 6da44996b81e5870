#include "files/transfer.h"
#include "files/walk.h"
#include "steps/added_field.h"
#include "steps/files/input_files.h"
#include "steps/row_action.h"

namespace decant {
namespace {

enum class Separator { LineFeed, CarriageReturn, Both, Tab, Custom };
// Old files have the two names the wrong way round.
constexpr Choice kSeparators[] = {{Separator::LineFeed, "lf", "LINEFEED|CR"},
                                  {Separator::CarriageReturn, "cr", "CARRIAGERETURN|LF"},
                                  {Separator::Both, "crlf", "CRLF"},
                                  {Separator::Tab, "tab", "TAB"},
                                  {Separator::Custom, "custom", "CUSTOM"}};

struct CountOptions {
  std::vector<FileChoice> places;
  std::string path_field;
  bool uses_field = true;
  Text lines_field = "lines";
  Text files_field;
  bool counts_files = true;
  Separator separator = Separator::LineFeed;
  Text custom;
  bool counts_unended = true;
  bool add_to_result = false;
};

void declare(CountOptions& count, Options& options) {
  options.list(count.places, "files", declare_file_choice)
      .xml("file")
      .side_by_side()
      .help("The files, which are counted together.");
  options.input_field(count.path_field, "path_field")
      .xml("filename_Field")
      .help("Counts the file that each incoming row names instead.");
  options.flag(count.uses_field, "use_field")
      .xml("filefield")
      .help("False leaves `path_field` unused.");
  options.text(count.lines_field, "as").xml("rows_count_fieldname").help("The new field.");
  options.text(count.files_field, "files_field")
      .xml("files_count_fieldname")
      .help("A new field with the number of files so far.");
  options.flag(count.counts_files, "use_files_field")
      .xml("files_count")
      .help("False leaves `files_field` unused.");
  options.choice(count.separator, "line_end", kSeparators)
      .xml("rowseparator_format")
      .help("What ends a line.");
  options.text(count.custom, "custom").xml("row_separator").help("Its first character does.");
  options.flag(count.counts_unended, "count_unended")
      .xml("smartCount")
      .help("Counts a last line that has no line end.");
  options.flag(count.add_to_result, "add_to_result")
      .xml("isaddresult")
      .absent("Y")
      .help("Names the files in the result.");
}

std::string line_end_of(const CountOptions& options, const Scope& scope) {
  constexpr const char* kEnds[] = {"\n", "\r", "\r\n", "\t"};
  if (options.separator != Separator::Custom) return kEnds[static_cast<int>(options.separator)];
  const std::string custom = scope.resolve(options.custom);
  if (custom.empty() || (custom.front() & 0x80) != 0) {
    throw Error("bad_option", "the custom line end must be an ASCII character");
  }
  return custom.substr(0, 1);
}

class LineCounter {
 public:
  LineCounter(const CountOptions& options, const Scope& scope)
      : end_(line_end_of(options, scope)),
        counts_unended_(options.counts_unended),
        add_to_result_(options.add_to_result) {}

  int64_t count(const files::FileInfo& file, StepContext& context) {
    refuse_unpublished(file.path, context);
    ++files_;
    context.count({.input = 1});
    if (add_to_result_) context.add_result_file(file.path);
    if (file.is_folder) return 0;
    int64_t lines = 0;
    char previous = '\0';
    bool is_ended = true;
    const auto scan = [&](std::string_view block) {
      is_ended = false;
      for (size_t at = 0; (at = block.find(end_.back(), at)) != std::string_view::npos; ++at) {
        if (end_.size() > 1 && (at > 0 ? block[at - 1] : previous) != end_.front()) continue;
        ++lines;
        is_ended = at + 1 == block.size();
      }
      previous = block.back();
    };
    files::read_blocks(*files::file_system_of(file.path).open(file.path), context.stop(), scan);
    return lines + (counts_unended_ && !is_ended ? 1 : 0);
  }

  std::vector<Value> row(int64_t lines) const {
    return {Value::of_integer(lines), Value::of_integer(files_)};
  }

 private:
  std::string end_;
  bool counts_unended_;
  bool add_to_result_;
  int64_t files_ = 0;
};

Bound bind(const CountOptions& options, BindContext& context) {
  constexpr int kLength = 10;
  if (options.lines_field.empty()) throw Error("missing_option", "the new field has no name");
  std::vector fields = {
      added_field(context.resolve(options.lines_field), Type::Integer, context, kLength)};
  if (options.counts_files && !options.files_field.empty()) {
    fields.push_back(
        added_field(context.resolve(options.files_field), Type::Integer, context, kLength));
  }
  LineCounter counter(options, context);
  if (options.uses_field && !options.path_field.empty()) {
    const FieldText path(options.path_field, context);
    return act_on_each_row(
        context, fields, "",
        [counter, path](const Batch& batch, size_t row, StepContext& running) mutable {
          const auto file = files::existing_info(running.local_path(path.of(batch, row)));
          return counter.row(counter.count(file, running));
        });
  }
  check_file_choices(options.places, context);
  const SchemaPtr output = share(Schema(fields));
  return produce(output, [counter, output, places = options.places](StepContext& running) mutable {
    const InputFiles files = find_input_files(places, running);
    if (!files.missing.empty()) throw Error(files.missing.front().error);
    if (files.found.empty()) throw Error("missing_file", "there is no file to count the lines of");
    int64_t lines = 0;
    for (const files::FileInfo& file : files.found) lines += counter.count(file, running);
    const std::vector<Value> row = counter.row(lines);
    running.emit(Batch::of_row(output, std::span(row).first(output->size())));
  });
}

void describe(StepSpec<CountOptions>& step) {
  step.name = "count_lines";
  step.kettle = "GetFilesRowsCount";
  step.family = "Files";
  step.summary = "Counts the lines of files.";
  step.example = "- count_lines: [in/*.csv]";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
