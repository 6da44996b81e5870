#include "cluster/frames.h"

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "values/conversion.h"
#include "values/field_wire.h"

namespace decant::cluster {
namespace {

/// What Arrow asks of the place where a message begins.
constexpr size_t kAlignment = 8;

/// Each field, and for a lazy one the text field that it is converted from.
using SentFields = std::vector<std::pair<Field, std::optional<Field>>>;

template <typename Value>
Value value_of(arrow::Result<Value> result) {
  if (result.ok()) return result.MoveValueUnsafe();
  throw Error("cluster", "cannot pass rows between tasks: {}", result.status().message());
}

std::shared_ptr<arrow::Schema> arrow_schema(const std::vector<Type>& types) {
  arrow::FieldVector fields;
  for (const Type type : types) {
    fields.push_back(arrow::field("", Column::nulls(type, 0).array()->type));
  }
  return arrow::schema(std::move(fields));
}

}  // namespace

void transfer(Wire& wire, FrameHeader& header) {
  wire(header.channel, header.bucket, header.partition, header.first_row);
}

FrameHeader FrameHeader::of(std::string_view frame) { return from_wire<FrameHeader>(frame); }

const std::string& FrameCodec::text_of(const SchemaPtr& fields) {
  if (fields == fields_) return text_;
  SentFields sent;
  for (const Field& field : *fields) {
    sent.emplace_back(field, field.lazy ? std::optional(field.lazy->from()) : std::nullopt);
  }
  fields_ = fields;
  return text_ = to_wire(std::move(sent));
}

const SchemaPtr& FrameCodec::fields(std::string_view text) {
  if (fields_ && text == text_) return fields_;
  std::vector<Field> fields;
  for (auto& [field, from] : from_wire<SentFields>(text)) {
    if (from) field.lazy = std::make_shared<Converter>(*from, field.type, conventions_);
    fields.push_back(std::move(field));
  }
  text_ = text;
  return fields_ = share(Schema(std::move(fields)));
}

std::string FrameCodec::frame(FrameHeader header, const Batch& batch) {
  std::vector<Type> types;
  arrow::ArrayDataVector arrays;
  for (const Column& column : batch.stored()) {
    types.push_back(column.type());
    arrays.push_back(column.array());
  }
  const auto rows = arrow::RecordBatch::Make(arrow_schema(types),
                                             static_cast<int64_t>(batch.rows()), std::move(arrays));
  auto options = arrow::ipc::IpcWriteOptions::Defaults();
  options.memory_pool = arrow::system_memory_pool();
  const auto message = value_of(arrow::ipc::SerializeRecordBatch(*rows, options));
  Wire wire;
  wire(header, types);
  wire.put(text_of(batch.schema()));
  std::string& bytes = wire.written();
  bytes.append(-bytes.size() % kAlignment, '\0');
  bytes += std::string_view(*message);
  return std::move(bytes);
}

Batch FrameCodec::batch(std::string frame) {
  const std::shared_ptr<arrow::Buffer> bytes = arrow::Buffer::FromString(std::move(frame));
  Wire wire{std::string_view(*bytes)};
  FrameHeader header;
  std::vector<Type> types;
  wire(header, types);
  const SchemaPtr schema = fields(wire.take_text());
  const size_t taken = bytes->size() - wire.unread().size();
  arrow::io::BufferReader message(
      arrow::SliceBuffer(bytes, static_cast<int64_t>(taken + -taken % kAlignment)));
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.memory_pool = arrow::system_memory_pool();
  options.use_threads = false;
  const auto rows =
      value_of(arrow::ipc::ReadRecordBatch(arrow_schema(types), nullptr, options, &message));
  std::vector<Column> columns;
  columns.reserve(types.size());
  for (const Type type : types) {
    columns.emplace_back(type, rows->column_data(static_cast<int>(columns.size())));
  }
  return {schema, std::move(columns), static_cast<size_t>(rows->num_rows())};
}

}  // namespace decant::cluster
