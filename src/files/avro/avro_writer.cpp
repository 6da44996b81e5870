#include "files/avro/avro_writer.h"

#include <random>

#include "files/avro/avro_encoding.h"
#include "values/calendar.h"
#include "values/instants.h"

namespace decant::files {
namespace {

using Kind = StoredType::Kind;
using avro::put_bytes;
using avro::put_long;

constexpr size_t kBlockBytes = size_t{256} << 10;
constexpr int kMicros = 6;

std::string json_type(StoredType type) {
  switch (type.kind) {
    case Kind::Boolean:
      return R"("boolean")";
    case Kind::Integer:
      return type.size <= 32 ? R"("int")" : R"("long")";
    case Kind::Double:
      return type.size == 32 ? R"("float")" : R"("double")";
    case Kind::Decimal:
      return message(R"({{"type":"bytes","logicalType":"decimal","precision":{},"scale":{}}})",
                     type.size, type.scale);
    case Kind::Date:
      return R"({"type":"int","logicalType":"date"})";
    case Kind::Timestamp:
    case Kind::Instant:
      return message(R"({{"type":"long","logicalType":"{}timestamp-{}"}})",
                     type.kind == Kind::Instant ? "" : "local-",
                     type.scale >= kMicros ? "micros" : "millis");
    case Kind::Binary:
      return R"("bytes")";
    default:
      return R"("string")";
  }
}

std::string json_attributes(const AvroRecord::Attributes& attributes) {
  std::string json;
  for (const auto& [name, value] : attributes)
    json += message(",{}:{}", json_string(name), json_string(value));
  return json;
}

void put_value(const Column& column, size_t row, StoredType type, Bytes& out) {
  switch (type.kind) {
    case Kind::Boolean:
      return out.append(static_cast<char>(column.boolean(row)));
    case Kind::Integer:
      return put_long(column.integer(row), out);
    case Kind::Double:
      if (type.size == 32) return out.append_raw(static_cast<float>(column.number(row)));
      return out.append_raw(column.number(row));
    case Kind::Decimal:
      return put_bytes(avro::decimal_bytes(column.text(row), type.scale), out);
    case Kind::Date:
      return put_long(floor_divide(instant_at(column, row).seconds, kSecondsPerDay), out);
    case Kind::Timestamp:
    case Kind::Instant: {
      const Timestamp time = instant_at(column, row);
      return put_long(
          type.scale >= kMicros ? time.seconds * 1'000'000 + time.nanos / 1000 : time.millis(),
          out);
    }
    default:
      return put_bytes(column.text(row), out);
  }
}

}  // namespace

std::string AvroRecord::to_json() const {
  std::vector<std::string> parts;
  parts.reserve(fields.size());
  for (const Field& field : fields) {
    parts.push_back(message(R"({{"name":{},"type":["null",{}],"default":null{}}})",
                            json_string(field.name), json_type(field.type),
                            json_attributes(field.attributes)));
  }
  return message(R"({{"type":"record","name":{},"fields":[{}]{}}})", json_string(name),
                 join(parts, ","), json_attributes(attributes));
}

AvroWriter::AvroWriter(ByteSink& sink, AvroRecord record, Compression codec)
    : sink_(sink), record_(std::move(record)), codec_(codec) {
  std::random_device random;
  while (sync_.size() < avro::kSyncBytes) sync_.append_raw<uint32_t>(random());
  Bytes header;
  header.append(avro::kMagic);
  put_long(2, header);
  put_bytes("avro.schema", header);
  put_bytes(record_.to_json(), header);
  put_bytes("avro.codec", header);
  put_bytes(avro::codec_name(codec), header);
  put_long(0, header);
  header.append(sync_.view());
  sink_.write(header.view());
}

void AvroWriter::write(std::span<const Column> columns, std::span<const size_t> rows) {
  for (const size_t row : rows) {
    for (size_t index = 0; index < columns.size(); ++index) {
      const bool is_null = columns[index].is_null(row);
      put_long(is_null ? 0 : 1, block_);
      if (!is_null) put_value(columns[index], row, record_.fields[index].type, block_);
    }
    ++block_rows_;
    if (block_.size() >= kBlockBytes) finish();
  }
}

void AvroWriter::finish() {
  if (block_rows_ == 0) return;
  Bytes framed;
  put_long(std::exchange(block_rows_, 0), framed);
  put_bytes(avro::packed(std::exchange(block_, {}), codec_).view(), framed);
  framed.append(sync_.view());
  sink_.write(framed.view());
}

}  // namespace decant::files
