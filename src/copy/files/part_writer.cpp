#include "copy/files/part_writer.h"

#include "base/ordered_work.h"
#include "copy/files/column_types.h"
#include "copy/files/csv_file.h"
#include "copy/files/shape_record.h"
#include "copy/files/sheet_file.h"
#include "files/json/json_lines.h"
#include "files/parquet/parquet_writer.h"
#include "files/text/text_writer.h"
#include "values/exact_conventions.h"

namespace decant::copy {
namespace {

std::vector<files::StoredColumn> stored_columns(const TableShape& shape) {
  std::vector<files::StoredColumn> columns;
  columns.reserve(shape.columns.size());
  for (const db::ColumnInfo& column : shape.columns) {
    columns.push_back({column.name, stored_type(column, shape.product), column.nullable});
  }
  return columns;
}

class ParquetPart final : public PartWriter {
 public:
  ParquetPart(files::ByteSink& sink, const TableShape& shape, size_t most_bytes)
      : writer_(sink, stored_columns(shape), {{kShapeKey, ShapeRecord{shape}.text()}}) {
    writer_.hold_at_most(most_bytes);
  }

  void write(const Batch& batch, uint64_t rows_before) override {
    writer_.write(batch, rows_before);
  }
  void finish() override { writer_.finish(); }

 private:
  files::ParquetWriter writer_;
};

/// CSV or JSON Lines, printed on all cores.
class TextPart final : public PartWriter {
 public:
  TextPart(files::ByteSink& sink, FileFormat format, const TableShape& shape,
           const CsvSettings& csv)
      : sink_(sink), null_text_(csv.null_text) {
    std::vector<Field> texts;
    std::vector<files::PrintedField> printed;
    for (const files::StoredColumn& column : stored_columns(shape)) {
      codecs_.emplace_back(column.type, written_form(column.type, csv));
      texts.push_back({column.name});
      printed.push_back({printed.size(), texts.back(), csv.null_text});
    }
    text_schema_ = share(Schema(std::move(texts)));
    if (format == FileFormat::JsonLines) {
      json_.emplace(shape.schema()->fields());
      return;
    }
    files::TextStyle style;
    if (!csv.separator.empty()) style.separator = csv.separator;
    if (!csv.charset.empty()) style.charset = files::Charset(csv.charset);
    csv_.emplace(std::move(printed), style, exact_conventions());
    sink_.write(style.charset.mark());
    if (csv.header) sink_.write(csv_->header());
  }

  void write(const Batch& batch, uint64_t rows_before) override {
    work_.add([this, batch, rows_before]() -> OrderedWork::Completion {
      return [this, bytes = std::make_shared<Bytes>(printed(batch, rows_before))] {
        sink_.write(bytes->view());
      };
    });
  }
  void finish() override { work_.finish(); }

 private:
  Bytes printed(const Batch& batch, uint64_t rows_before) const {
    std::vector<Column> texts;
    for (size_t index = 0; index < codecs_.size(); ++index) {
      const files::Refusal refuse = files::refusal_by_row((*text_schema_)[index].name, rows_before);
      texts.push_back(codecs_[index].print(batch.column(index), refuse));
      files::check_utf8(texts.back(), refuse);
      if (!null_text_.empty()) check_not_null_text(texts.back(), refuse);
    }
    if (csv_) return csv_lines(Batch(text_schema_, std::move(texts), batch.rows()), rows_before);
    Bytes lines;
    json_->print(texts, batch.rows(), lines);
    return lines;
  }

  void check_not_null_text(const Column& texts, const files::Refusal& refuse) const {
    for (size_t row = 0; row < texts.size(); ++row) {
      if (texts.text(row) != null_text_) continue;
      throw refuse(row, quoted_value(null_text_) + " would be read back as NULL")
          .help("choose another --null-text");
    }
  }

  Bytes csv_lines(const Batch& texts, uint64_t rows_before) const {
    try {
      return csv_->print(texts).bytes;
    } catch (const Error& error) {
      if (texts.rows() == 1) {
        throw files::refusal_by_row(error.diagnostic().field, rows_before)(0, error.what())
            .help("without --charset the file is UTF-8, which holds every character");
      }
      // The writer does not say which row it was.
      for (size_t row = 0; row < texts.rows(); ++row)
        csv_lines(texts.slice(row, 1), rows_before + row);
      throw;
    }
  }

  files::ByteSink& sink_;
  std::string null_text_;
  std::vector<files::TextCodec> codecs_;
  SchemaPtr text_schema_;
  std::optional<files::TextWriter> csv_;
  std::optional<files::JsonLinesWriter> json_;
  OrderedWork work_;
};

}  // namespace

std::unique_ptr<PartWriter> part_writer(files::ByteSink& sink, FileFormat format,
                                        const TableShape& shape, const CsvSettings& csv,
                                        size_t most_bytes) {
  if (format == FileFormat::Parquet) return std::make_unique<ParquetPart>(sink, shape, most_bytes);
  if (format == FileFormat::Xlsx) return sheet_part(sink, shape);
  return std::make_unique<TextPart>(sink, format, shape, csv);
}

}  // namespace decant::copy
