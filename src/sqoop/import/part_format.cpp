#include "sqoop/import/part_format.h"

#include <algorithm>
#include <numeric>

#include "files/avro/avro_reader.h"
#include "files/parquet/parquet_reader.h"
#include "files/parquet/parquet_writer.h"

namespace decant::sqoop {
namespace {

using files::ByteSink;
using files::Compression;
using files::StoredColumn;

std::vector<StoredColumn> columns_of(const files::ParquetReader& reader) {
  std::vector<StoredColumn> columns;
  for (const files::ParquetColumn& column : reader.columns()) {
    reader.check_readable(columns.size());
    columns.push_back({column.name, column.type});
    if (column.sql_type == "real") columns.back().type.size = 32;
  }
  return columns;
}

class AvroFile final : public PartFile {
 public:
  AvroFile(std::unique_ptr<ByteSink> sink, const files::AvroRecord& record, Compression codec)
      : sink_(std::move(sink)), writer_(*sink_, record, codec) {}

  void write(const Batch& encoded, const Rows& rows) override {
    writer_.write(encoded.stored(), rows);
  }
  void close() override {
    writer_.finish();
    sink_->close();
  }

 private:
  std::unique_ptr<ByteSink> sink_;
  files::AvroWriter writer_;
};

class ParquetFile final : public PartFile {
 public:
  ParquetFile(std::unique_ptr<ByteSink> sink, const files::AvroRecord& record, bool gzip)
      : sink_(std::move(sink)),
        writer_(*sink_, {record.fields.begin(), record.fields.end()},
                {{"parquet.avro.schema", record.to_json()}},
                gzip ? files::Compression::Gzip : files::Compression::Snappy) {}

  void write(const Batch& encoded, const Rows& rows) override {
    writer_.write(rows.size() == encoded.rows() ? encoded : encoded.take(rows), rows_);
    rows_ += rows.size();
  }
  void close() override {
    writer_.finish();
    sink_->close();
  }

 private:
  std::unique_ptr<ByteSink> sink_;
  files::ParquetWriter writer_;
  uint64_t rows_ = 0;
};

/// Avro or Parquet, whose files name their columns.
class TypedParts final : public PartFormat {
 public:
  TypedParts(const FileOptions& options, const files::AvroRecord& record)
      : PartFormat(record), kind_(options.kind), codec_(options.codec), record_(record) {
    if (codec_ == Compression::Gzip || codec_ == Compression::Zlib) codec_ = Compression::Deflate;
    if (codec_ == Compression::HadoopSnappy) codec_ = Compression::Snappy;
  }

  std::string extension() const override { return kind_ == FileKind::Avro ? ".avro" : ".parquet"; }

  std::unique_ptr<PartFile> create(std::unique_ptr<ByteSink> sink) const override {
    if (kind_ == FileKind::Avro)
      return std::make_unique<AvroFile>(std::move(sink), record_, codec_);
    return std::make_unique<ParquetFile>(std::move(sink), record_, codec_ == Compression::Deflate);
  }

  void read(const std::string& path, size_t batch_rows, const Receiver& receive) const override {
    check_kind(path, kind_);
    const Rows places = places_of(columns_of_file(path), path);
    const auto arrange = [&](std::vector<Column> found, size_t rows) {
      std::vector<Column> columns;
      for (const Field& field : *fields()) columns.push_back(Column::nulls(field.type, rows));
      for (size_t index = 0; index < places.size(); ++index) columns[places[index]] = found[index];
      receive({fields(), std::move(columns), rows});
    };
    if (kind_ == FileKind::Avro) return files::AvroReader(path).read(batch_rows, arrange);
    Rows all(places.size());
    std::iota(all.begin(), all.end(), 0);
    files::ParquetReader(path).read(all, batch_rows, arrange);
  }

 private:
  /// Where each of a file's columns belongs.
  Rows places_of(const std::vector<StoredColumn>& columns, const std::string& path) const {
    Rows places;
    for (const StoredColumn& column : columns) {
      const auto field = std::ranges::find(record_.fields, column.name, &StoredColumn::name);
      const bool is_gone = field == record_.fields.end();
      if (is_gone || field->type != column.type) {
        throw Error("changed_column", "the old rows' column {} {} the new rows", column.name,
                    is_gone ? "is not among those of" : "has another type in")
            .at({path})
            .help("import the table anew, with --delete-target-dir");
      }
      places.push_back(field - record_.fields.begin());
    }
    return places;
  }

  FileKind kind_;
  Compression codec_;
  files::AvroRecord record_;
};

}  // namespace

PartFormat::PartFormat(const files::AvroRecord& record) {
  std::vector<Field> fields;
  fields.reserve(record.fields.size());
  for (const StoredColumn& column : record.fields) {
    if (std::ranges::count(record.fields, column.name, &StoredColumn::name) > 1) {
      throw Error("same_column", "two columns would be called {}", column.name)
          .help("give one another name, with --query");
    }
    fields.push_back({.name = column.name, .type = column.type.type()});
  }
  fields_ = share(Schema(std::move(fields)));
}

std::unique_ptr<PartFormat> part_format(const FileOptions& options,
                                        const files::AvroRecord& record) {
  if (options.kind == FileKind::Text) return text_parts(options, record);
  return std::make_unique<TypedParts>(options, record);
}

FileKind kind_of_file(std::string_view path) {
  if (path.ends_with(".avro")) return FileKind::Avro;
  return path.ends_with(".parquet") ? FileKind::Parquet : FileKind::Text;
}

std::vector<StoredColumn> columns_of_file(const std::string& path) {
  if (kind_of_file(path) == FileKind::Avro) return files::AvroReader(path).columns();
  return columns_of(files::ParquetReader(path));
}

void check_kind(const std::string& path, FileKind kind) {
  if (kind_of_file(path) == kind) return;
  throw Error("mixed_formats", "{} is in another format than the new rows", path)
      .help("give the --as-... flag that the folder was written with");
}

}  // namespace decant::sqoop
