#pragma once

#include "files/avro/avro_writer.h"
#include "sqoop/import/options.h"
#include "values/batch.h"

namespace decant::sqoop {

/// One part file that is being written.
class PartFile {
 public:
  virtual ~PartFile() = default;
  /// Some rows of encoded values, in rising order.
  virtual void write(const Batch& encoded, const Rows& rows) = 0;
  virtual void close() = 0;
};

/// A kind of part file, with its columns.
class PartFormat {
 public:
  using Receiver = std::function<void(const Batch& encoded)>;

  explicit PartFormat(const files::AvroRecord& record);
  virtual ~PartFormat() = default;

  /// Of encoded values.
  const SchemaPtr& fields() const { return fields_; }

  virtual std::string extension() const = 0;
  /// Stored values in the form that a file is given. It refuses one that would not read back.
  virtual Column encoded(const Column& stored, const files::Refusal& /*refuse*/) const {
    return stored;
  }
  virtual bool is_null(const Column& encoded, size_t row) const { return encoded.is_null(row); }
  /// The format must outlive the file.
  virtual std::unique_ptr<PartFile> create(std::unique_ptr<files::ByteSink> sink) const = 0;
  /// Throws for a file of another kind, or with a column that this format would lose.
  virtual void read(const std::string& path, size_t batch_rows, const Receiver& receive) const = 0;

 private:
  SchemaPtr fields_;
};

std::unique_ptr<PartFormat> part_format(const FileOptions& options,
                                        const files::AvroRecord& record);
std::unique_ptr<PartFormat> text_parts(const FileOptions& options, const files::AvroRecord& record);

/// By its extension.
FileKind kind_of_file(std::string_view path);
/// Of an Avro or a Parquet file.
std::vector<files::StoredColumn> columns_of_file(const std::string& path);
/// Throws unless the file is of that kind.
void check_kind(const std::string& path, FileKind kind);

}  // namespace decant::sqoop
