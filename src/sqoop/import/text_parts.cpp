#include "files/byte_set.h"
#include "sqoop/import/part_format.h"
#include "sqoop/text_records.h"

namespace decant::sqoop {
namespace {

using files::Refusal;

class TextFile final : public PartFile {
 public:
  TextFile(std::unique_ptr<files::ByteSink> sink, const TextFormat& format, std::string_view null)
      : sink_(std::move(sink)), format_(format), null_(null) {}

  void write(const Batch& encoded, const Rows& rows) override {
    const std::vector<Column>& columns = encoded.stored();
    size_t most = rows.size() * columns.size() * (null_.size() + 1);
    for (const Column& column : columns) most += column.all_text().size();
    Bytes bytes;
    char* const start = bytes.room(most);
    char* at = start;
    for (const size_t row : rows) {
      for (const Column& column : columns) {
        const std::string_view cell = column.is_null(row) ? null_ : column.text(row);
        at += cell.copy(at, cell.size());
        *at++ = format_.field;
      }
      at[-1] = format_.record;
    }
    sink_->write({start, at});
  }
  void close() override { sink_->close(); }

 private:
  std::unique_ptr<files::ByteSink> sink_;
  const TextFormat& format_;
  std::string_view null_;
};

/// Encoded values are the very bytes between the delimiters.
class TextParts final : public PartFormat {
 public:
  TextParts(const FileOptions& options, const files::AvroRecord& record)
      : PartFormat(record),
        codec_(options.codec),
        format_(options.text),
        specials_(format_.field, format_.record,
                  format_.enclose != 0 ? format_.enclose : format_.field,
                  format_.escape != 0 ? format_.escape : format_.field),
        null_string_(encoded_marker(format_.null_string)),
        null_non_string_(encoded_marker(format_.null_non_string)) {}

  std::string extension() const override { return std::string(extension_of(codec_)); }

  Column encoded(const Column& stored, const Refusal& refuse) const override {
    if (!format_.always_enclose && is_plain(stored.all_text())) return stored;
    ColumnBuilder cells(Type::String, stored.size());
    for (size_t row = 0; row < stored.size(); ++row) {
      if (stored.is_null(row)) {
        cells.append_null();
      } else if (append_cell(stored.text(row), cells.characters())) {
        cells.end_text();
      } else {
        throw refuse(row, problem_with(stored.text(row))).help(advice());
      }
    }
    return cells.finish();
  }

  bool is_null(const Column& encoded, size_t row) const override {
    const std::string_view cell = encoded.text(row);
    // A marker such as 0 is a number too.
    return encoded.is_null(row) || cell == null_string_ ||
           (cell == null_non_string_ && !parse_integer(format_.null_non_string));
  }

  std::unique_ptr<PartFile> create(std::unique_ptr<files::ByteSink> sink) const override {
    return std::make_unique<TextFile>(files::compress_into(std::move(sink), codec_, {}), format_,
                                      null_string_);
  }

  void read(const std::string& path, size_t batch_rows, const Receiver& receive) const override {
    check_kind(path, FileKind::Text);
    TextRecordReader reader(path, format_, fields()->size(), batch_rows, true);
    while (std::optional<TextRecords> records = reader.next()) {
      for (size_t index = 0; index < records->fields.size(); ++index) {
        Column& column = records->fields[index];
        column =
            encoded(column, files::refusal_by_row((*fields())[index].name, records->rows_before));
      }
      receive({fields(), std::move(records->fields), records->rows});
    }
  }

 private:
  bool is_plain(std::string_view text) const {
    return specials_.find(text.begin(), text.end()) == text.end();
  }
  bool is_delimiter(char byte) const { return byte == format_.field || byte == format_.record; }
  static bool holds(std::string_view text, char byte) {
    return text.find(byte) != std::string_view::npos;
  }

  /// Returns false for a text that could not be read back.
  bool append_cell(std::string_view text, Bytes& out) const {
    const char enclose = format_.enclose;
    const char escape = format_.escape;
    const bool is_simple = is_plain(text);
    const bool has_delimiter =
        !is_simple && (holds(text, format_.field) || holds(text, format_.record));
    const bool has_encloser = !is_simple && enclose != 0 && holds(text, enclose);
    // Where one character does both jobs, it is doubled as in CSV. Sqoop writes it four times.
    const bool encloses = format_.always_enclose || (has_delimiter && enclose != 0) ||
                          (has_encloser && escape == enclose);
    if (escape == 0 && has_delimiter && !encloses) return false;
    if (escape == 0 && has_encloser && (encloses || text.front() == enclose)) return false;

    if (encloses) out.append(enclose);
    for (const char* at = text.begin();; out.append(*at++)) {
      const char* const start = at;
      at = is_simple || escape == 0 ? text.end() : specials_.find(at, text.end());
      out.append({start, at});
      if (at == text.end()) break;
      if (!encloses || !is_delimiter(*at)) out.append(escape);
    }
    if (encloses) out.append(enclose);
    return true;
  }

  std::string problem_with(std::string_view text) const {
    const char* const what = format_.enclose != 0         ? "the enclosing character"
                             : holds(text, format_.field) ? "the field delimiter"
                                                          : "the line delimiter";
    return message("{} holds {}, so it would not be read back", quoted_value(text), what);
  }

  std::string advice() const {
    if (format_.enclose != 0) return R"(add --escaped-by '\\')";
    return R"(add --escaped-by '\\', perhaps with --optionally-enclosed-by '"'; or choose other )"
           "delimiters, --hive-drop-import-delims for line breaks, or --as-parquetfile";
  }

  std::string encoded_marker(const std::string& marker) const {
    Bytes cell;
    if (!append_cell(marker, cell))
      throw usage_error("the null marker " + problem_with(marker)).help(advice());
    return std::string(cell.view());
  }

  files::Compression codec_;
  TextFormat format_;
  files::ByteSet specials_;
  std::string null_string_;
  std::string null_non_string_;
};

}  // namespace

std::unique_ptr<PartFormat> text_parts(const FileOptions& options,
                                       const files::AvroRecord& record) {
  return std::make_unique<TextParts>(options, record);
}

}  // namespace decant::sqoop
