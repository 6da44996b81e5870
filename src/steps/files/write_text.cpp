#include <algorithm>

#include "base/ordered_work.h"
#include "files/file_system.h"
#include "files/paths.h"
#include "files/text/text_writer.h"
#include "sdk/named_cluster.h"
#include "sdk/partitioning.h"
#include "steps/files/output_files.h"
#include "steps/files/printed_format.h"

namespace decant {
namespace {

using File = OutputFiles::File;

std::string line_end_of(const WriteTextOptions& text, const Scope& scope) {
  constexpr std::string_view kInOrderOfChoices[] = {"", "\n", "\r\n", "\r", ""};
  if (text.line_end == WriteTextOptions::LineEnd::Default) return scope.conventions().line_end;
  return std::string(kInOrderOfChoices[static_cast<size_t>(text.line_end)]);
}

SchemaPtr output_of(const WriteTextOptions& text, const BindContext& context) {
  if (!context.conventions().kettle || text.fields.empty()) return context.input();
  Schema schema = *context.input();
  for (const auto& listed : text.fields) {
    const auto index = schema.find(listed.name);
    if (!index) continue;
    Field field = schema[*index];
    field.format = kettle_format(field.format, listed.format);
    schema.replace(*index, std::move(field));
  }
  return share(std::move(schema));
}

files::TextWriter writer_of(const WriteTextOptions& text, const Schema& schema,
                            const BindContext& context) {
  const bool kettle = context.conventions().kettle;
  const files::TextStyle style{
      .kettle = kettle,
      .separator = context.resolve(text.separator),
      .quote = context.resolve(text.quote),
      .line_end = line_end_of(text, context),
      .quotes_always = text.quote_strings,
      // Quotes would move the values of a fixed-width line.
      .quotes_where_needed = text.quote_where_needed && (kettle || !text.separator.empty()),
      .pads = text.pad,
      .unformatted = text.unformatted,
      .charset = charset_of(text.encoding, context),
  };
  std::vector<files::PrintedField> fields;
  for (size_t i = 0; text.fields.empty() && i < schema.size(); ++i) {
    fields.push_back(
        {i, schema[i], "",
         kettle && keeps_lazy_text(schema[i], style.charset.name(), !text.encoding.empty())});
  }
  for (const auto& listed : text.fields) {
    if (context.input_was_empty() && !schema.find(listed.name)) {
      fields.push_back({0, {listed.name, Type::String, listed.format}});
      continue;
    }
    const size_t index = schema.index(listed.name);
    Field field = schema[index];
    field.name = listed.name;
    if (!kettle) field.format = overridden(field.format, listed.format);
    fields.push_back(
        {index, field, listed.null_text,
         kettle && keeps_lazy_text(field, style.charset.name(), !text.encoding.empty())});
  }
  return {std::move(fields), style, context.conventions()};
}

std::string path_of(const WriteTextOptions& text, const Scope& scope) {
  std::string path = scope.path(on_cluster(text.file, text.cluster, scope));
  if (path.empty()) throw Error("missing_option", "no file is given").help("set \"file\"");
  files::check_writable_scheme(path);
  return path;
}

class WriteText : public Step {
 public:
  /// `part` is the path of a task's file, or empty.
  WriteText(WriteTextOptions text, SchemaPtr output, const std::string& part, BindContext& context)
      : text_(std::move(text)),
        kettle_(context.conventions().kettle),
        output_(std::move(output)),
        writer_(writer_of(text_, *output_, context)),
        header_(writer_.header()),
        split_every_(context.resolve_integer(text_.split_every, 0, "the rows in each file")),
        files_(text_, writer_.encoded(line_end_of(text_, context)), context) {
    if (!part.empty()) {
      path_ = part;
      files_.keep_names();
    } else if (text_.file_field.empty()) {
      path_ = path_of(text_, context);
    } else if (!context.input_was_empty()) {
      name_index_ = output_->index(text_.file_field);
    }
    if (split_every_ > 0 && !text_.file_field.empty()) {
      require_kettle_behaviour(true, "split_every with file_field", context);
    }
    if (split_every_ > 0) part_ = 0;
    const std::string last_line = context.resolve(text_.last_line);
    if (!trim(last_line).empty()) {
      last_line_ = writer_.encoded(kettle_ ? last_line : last_line + line_end_of(text_, context));
    }
    appends_no_header_ =
        kettle_ && text_.append &&
        context.variables().is_on("KETTLE_COMPATIBILITY_TEXT_FILE_OUTPUT_APPEND_NO_HEADER");
  }

  void start(StepContext& context) override {
    if (path_.empty() || text_.only_with_rows) return;
    current_ = &files_.file(path_, part_, context);
    // Kettle asks whether the file is new only at the first row, when it has made it itself.
    if (kettle_ && text_.append) current_->wants_header = false;
  }

  void consume(const Batch& input, StepContext& context) override {
    const Batch batch = input.relabelled(output_);
    // Padding can make a batch thousands of times as large, so it is printed in parts.
    const size_t most = kPaddedBytesAtOnce / (writer_.padded_row_bytes() + 1) + 1;
    for (size_t first = 0; first < batch.rows(); first += most) {
      print_and_write(batch.slice(first, std::min(most, batch.rows() - first)), context);
    }
    context.emit(batch);
  }

  void finish(StepContext& context) override {
    work_.finish();
    if (kettle_ && current_ == nullptr && !path_.empty() && !last_line_.empty()) {
      current_ = &files_.file(path_, part_, context);
    }
    for (File& file : files_.all()) {
      // Kettle ends only the file that it wrote to last.
      if (&file == current_ || (!kettle_ && path_.empty())) end_file(file, true, context);
      files_.close(file);
    }
  }

 private:
  static constexpr size_t kPaddedBytesAtOnce = size_t{4} << 20;

  void print_and_write(const Batch& batch, StepContext& context) {
    work_.add([this, batch, &context]() -> OrderedWork::Completion {
      return [this, batch, &context,
              rows = std::make_shared<files::PrintedRows>(writer_.print(batch))] {
        warn_of_cut(rows->cut_field, context);
        if (path_.empty()) {
          write_by_name(batch, *rows, context);
        } else {
          write_in_parts(*rows, context);
        }
      };
    });
  }

  void put(File& file, std::string_view bytes, size_t lines, StepContext& context) {
    files_.write(file, bytes, context);
    lines_ += static_cast<int64_t>(lines);
    context.count({.output = lines});
  }

  /// Kettle counts a header, a footer and the last line among the lines that it wrote.
  void put_frame(File& file, std::string_view line, StepContext& context) {
    put(file, line, kettle_ ? 1 : 0, context);
  }

  void put_header(File& file, StepContext& context) {
    const bool has_names = output_->size() > 0 || !text_.fields.empty();
    if (std::exchange(file.wants_header, false) && has_names && !appends_no_header_) {
      put_frame(file, header_, context);
    }
  }

  void end_file(File& file, bool is_last, StepContext& context) {
    // Without a row, Kettle writes neither header nor footer.
    if (!kettle_) put_header(file, context);
    if (text_.footer && (!kettle_ || lines_ > 0)) put_frame(file, header_, context);
    if (is_last && !last_line_.empty()) put_frame(file, last_line_, context);
    files_.close(file);
  }

  /// How far the present part has come, by Kettle's count, which keeps a line for the footer.
  int64_t lines_in_part() const { return (lines_ + (kettle_ && text_.footer)) % split_every_; }

  void write_in_parts(const files::PrintedRows& rows, StepContext& context) {
    if (current_ == nullptr) current_ = &files_.file(path_, part_, context);
    put_header(*current_, context);
    for (size_t first = 0; first < rows.ends.size();) {
      size_t count = rows.ends.size() - first;
      if (part_ && lines_ > 0 && lines_in_part() == 0) {
        end_file(*current_, false, context);
        current_ = &files_.file(path_, ++*part_, context);
        put_header(*current_, context);
      }
      if (part_) count = std::min<size_t>(count, split_every_ - lines_in_part());
      put(*current_, rows.lines(first, count), count, context);
      first += count;
    }
  }

  void write_by_name(const Batch& batch, const files::PrintedRows& rows, StepContext& context) {
    struct Share {
      File* file;
      Bytes bytes;
      size_t rows = 0;
    };
    std::vector<Share> shares;
    std::unordered_map<const File*, size_t> share_of;
    const auto names = file_names_in(batch, name_index_, context.conventions());
    for (size_t row = 0; row < names.size(); ++row) {
      File*& file = by_name_[names[row]];
      if (file == nullptr) {
        // Kettle looks for variables in the field's value too.
        const std::string path =
            kettle_ ? context.path(names[row]) : context.local_path(names[row]);
        file = &files_.file(path, part_, context);
      }
      const auto [place, is_new] = share_of.try_emplace(file, shares.size());
      if (is_new) shares.push_back({file});
      shares[place->second].bytes.append(rows.lines(row, 1));
      ++shares[place->second].rows;
      current_ = file;
    }
    for (const Share& share : shares) {
      put_header(*share.file, context);
      put(*share.file, share.bytes.view(), share.rows, context);
    }
  }

  void warn_of_cut(const std::string& field, const Scope& scope) {
    if (field.empty() || std::exchange(warned_, true)) return;
    scope.log().warn(
        message("values of \"{}\" are cut to the field's length, as in Kettle", field));
  }

  const WriteTextOptions text_;
  bool kettle_;
  SchemaPtr output_;
  files::TextWriter writer_;
  std::string header_;
  std::string last_line_;
  int64_t split_every_;
  bool appends_no_header_ = false;
  /// Empty where a field names the files.
  std::string path_;
  size_t name_index_ = 0;

  OutputFiles files_;
  std::unordered_map<std::string, File*> by_name_;
  File* current_ = nullptr;
  std::optional<int64_t> part_;
  int64_t lines_ = 0;
  bool warned_ = false;
  OrderedWork work_;
};

Bound bind_to(const WriteTextOptions& text, const std::string& part, BindContext& context) {
  require_kettle_behaviour(text.unformatted, "unformatted", context);
  require_kettle_behaviour(text.partition_in_name, "partition_in_name", context);
  const SchemaPtr output = output_of(text, context);
  return {output, std::make_unique<WriteText>(text, output, part, context)};
}

Bound bind(const WriteTextOptions& text, BindContext& context) {
  return bind_to(text, "", context);
}

/// Why the rows must go into files of the names that the options give, or nothing.
std::string_view need_for_one_writer(const WriteTextOptions& text, const Scope& scope) {
  if (text.one_file) return "it asks for one file";
  if (text.append) return "it appends";
  if (text.footer || !trim(text.last_line.raw).empty()) return "its file has a footer";
  if (text.only_with_rows) return "it makes its file only for rows";
  if (!text.file_field.empty() ||
      scope.resolve_integer(text.split_every, 0, "the rows in each file") > 0) {
    return "it divides its rows among files itself";
  }
  const auto compression = compression_of(
      text.compression, scope.resolve(text.file) + "." + scope.resolve(text.extension),
      scope.conventions());
  const bool is_zip = compression == files::Compression::Zip ||
                      to_lower(scope.resolve(text.file)).ends_with(".zip");
  return is_zip ? "it writes an archive" : "";
}

Partitioning partitioning(const WriteTextOptions& text, const Scope& scope) {
  if (const auto why = need_for_one_writer(text, scope); !why.empty()) {
    return Partitioning::single(std::string(why));
  }
  return {
      .kind = Partitioning::Kind::Writes,
      .folder =
          [&](const BindContext& context) {
            std::string path = OutputFiles(text, "", context).name_of(path_of(text, context)).path;
            if (!text.create_folder && !files::file_system_of(path).info(files::parent_of(path))) {
              throw Error("io", "there is no folder {}", files::parent_of(path));
            }
            return path;
          },
      .write_part = [&](BindContext& context,
                        const PartFile& part) { return bind_to(text, part.path, context); },
  };
}

void describe(StepSpec<WriteTextOptions>& step) {
  step.name = "write_text";
  step.kettle = "TextFileOutput|TextFileOutputLegacy|HadoopFileOutputPlugin";
  step.family = "Files";
  step.summary = "Writes rows to a delimited or fixed-width text file, and passes them on.";
  step.example = "- write_text: out/staff.csv";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare_write_text, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
