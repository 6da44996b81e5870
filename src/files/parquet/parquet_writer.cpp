#include "files/parquet/parquet_writer.h"

#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/util/key_value_metadata.h>
#include <malloc.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include <algorithm>
#include <limits>

#include "base/number_text.h"
#include "files/table/text_codec.h"
#include "values/calendar.h"
#include "values/decimal.h"
#include "values/digits.h"
#include "values/instants.h"

namespace decant::files {
namespace {

using Kind = StoredType::Kind;
using Logical = parquet::LogicalType;
using Physical = parquet::Type;
using Wide = __int128_t;

constexpr int kMostDigits = 38;
/// Arrow's writer holds some 40 KB for each.
constexpr size_t kMostColumns = 20'000;
constexpr int kDigitsOf32Bits = 9;
constexpr int kDigitsOf64Bits = 18;
constexpr int kMicros = 6;
constexpr int kNanos = 9;
constexpr size_t kRowGroupBytes = size_t{32} << 20;
constexpr size_t kLeastRowGroupBytes = size_t{4} << 20;

/// Arrow calls it from destructors too, so a failure waits here until it is asked for.
class SinkStream final : public arrow::io::OutputStream {
 public:
  explicit SinkStream(ByteSink& sink) : sink_(&sink) {}

  void detach() { sink_ = nullptr; }
  void check() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  arrow::Status Write(const void* data, int64_t size) override {
    position_ += size;
    try {
      if (sink_ != nullptr)
        sink_->write({static_cast<const char*>(data), static_cast<size_t>(size)});
    } catch (...) {
      failure_ = std::current_exception();
      detach();
    }
    return arrow::Status::OK();
  }
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  ByteSink* sink_;
  int64_t position_ = 0;
  std::exception_ptr failure_;
};

parquet::Compression::type codec_of(Compression pages) {
  if (pages == Compression::None) return parquet::Compression::UNCOMPRESSED;
  return pages == Compression::Gzip ? parquet::Compression::GZIP : parquet::Compression::SNAPPY;
}

parquet::schema::NodePtr node_of(const StoredColumn& column) {
  const auto node = [&](std::shared_ptr<const Logical> logical, Physical::type physical,
                        int length = -1) {
    return parquet::schema::PrimitiveNode::Make(
        column.name,
        column.nullable ? parquet::Repetition::OPTIONAL : parquet::Repetition::REQUIRED,
        std::move(logical), physical, length);
  };
  const auto [kind, size, scale] = column.type;
  switch (kind) {
    case Kind::Boolean:
      return node(Logical::None(), Physical::BOOLEAN);
    case Kind::Integer:
      return node(Logical::Int(size, true), size < 64 ? Physical::INT32 : Physical::INT64);
    case Kind::Unsigned:
      return node(Logical::Int(64, false), Physical::INT64);
    case Kind::Double:
      return node(Logical::None(), size == 32 ? Physical::FLOAT : Physical::DOUBLE);
    case Kind::Decimal:
      if (size <= kDigitsOf32Bits) return node(Logical::Decimal(size, scale), Physical::INT32);
      if (size <= kDigitsOf64Bits) return node(Logical::Decimal(size, scale), Physical::INT64);
      return node(Logical::Decimal(size, scale), Physical::FIXED_LEN_BYTE_ARRAY, sizeof(Wide));
    case Kind::Date:
      return node(Logical::Date(), Physical::INT32);
    case Kind::Timestamp:
    case Kind::Instant: {
      const auto unit = scale == kMicros ? Logical::TimeUnit::MICROS : Logical::TimeUnit::NANOS;
      return node(Logical::Timestamp(kind == Kind::Instant, unit), Physical::INT64);
    }
    case Kind::Binary:
      return node(Logical::None(), Physical::BYTE_ARRAY);
    case Kind::Text:
      break;
  }
  return node(Logical::String(), Physical::BYTE_ARRAY);
}

/// One column of a batch on its way into the file.
class Encoder {
 public:
  Encoder(const Column& values, const StoredColumn& column, Refusal refuse)
      : values_(values), column_(column), refuse_(std::move(refuse)) {}

  void write(parquet::ColumnWriter& writer) {
    const bool is_narrow = writer.type() == Physical::INT32;
    const auto put_whole = [&](const auto& value_at) {
      if (is_narrow) return put<parquet::Int32Type>(writer, value_at);
      put<parquet::Int64Type>(writer, value_at);
    };
    switch (column_.type.kind) {
      case Kind::Boolean:
        return put<parquet::BooleanType>(writer, [&](size_t row) { return values_.boolean(row); });
      case Kind::Integer:
        return put_whole([&](size_t row) { return integer(row); });
      case Kind::Unsigned:
        return put_whole([&](size_t row) { return unsigned_integer(row); });
      case Kind::Double:
        if (writer.type() == Physical::FLOAT)
          return put<parquet::FloatType>(writer, [&](size_t row) { return values_.number(row); });
        return put<parquet::DoubleType>(writer, [&](size_t row) { return values_.number(row); });
      case Kind::Decimal:
        if (column_.type.size > kDigitsOf64Bits) return put_wide_decimals(writer);
        return put_whole([&](size_t row) { return unscaled(row); });
      case Kind::Date:
        return put_whole([&](size_t row) { return days(row); });
      case Kind::Timestamp:
      case Kind::Instant:
        return put_whole([&](size_t row) { return ticks(row); });
      case Kind::Text:
        check_utf8(values_, refuse_);
        break;
      case Kind::Binary:
        break;
    }
    put<parquet::ByteArrayType>(writer, [&](size_t row) { return values_.text(row); });
  }

 private:
  template <typename Stored, typename ValueAt>
  void put(parquet::ColumnWriter& writer, const ValueAt& value_at) {
    using Item = typename Stored::c_type;
    std::vector<int16_t> levels(values_.size());
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector of bool has no array
    const auto items = std::make_unique<Item[]>(values_.size());
    size_t count = 0;
    for (size_t row = 0; row < values_.size(); ++row) {
      if (!values_.is_null(row)) {
        levels[row] = 1;
        items[count++] = static_cast<Item>(value_at(row));
      } else if (!column_.nullable) {
        throw refuse_(row, "it is NULL, and the column is NOT NULL");
      }
    }
    static_cast<parquet::TypedColumnWriter<Stored>&>(writer).WriteBatch(
        static_cast<int64_t>(values_.size()), levels.data(), nullptr, items.get());
  }

  void put_wide_decimals(parquet::ColumnWriter& writer) {
    std::vector<std::array<uint8_t, sizeof(Wide)>> bytes(values_.size());
    put<parquet::FLBAType>(writer, [&](size_t row) {
      Wide value = unscaled(row);
      for (size_t at = sizeof(Wide); at-- > 0; value >>= 8) {
        bytes[row][at] = static_cast<uint8_t>(value);
      }
      return bytes[row].data();
    });
  }

  Error misfit(size_t row, const std::string& type) const {
    const std::string value = shown_value(values_, row, column_.type);
    return refuse_(row, message("{} does not fit Parquet's {}", value, type))
        .help("the formats csv and jsonl hold every value");
  }

  int64_t integer(size_t row) const {
    const int64_t value = values_.integer(row);
    const int64_t above = value >> (column_.type.size - 1);
    if (above != 0 && above != -1) throw misfit(row, message("{}-bit integer", column_.type.size));
    return value;
  }

  uint64_t unsigned_integer(size_t row) const {
    const auto value = read_whole<uint64_t>(values_.text(row));
    if (!value) throw misfit(row, "unsigned 64-bit integer");
    return *value;
  }

  Wide unscaled(size_t row) const {
    const std::string_view text = values_.text(row);
    const size_t scale = column_.type.scale;
    const auto too_large = [&] {
      return misfit(row, message("decimal({},{})", column_.type.size, scale));
    };
    if (!is_finite_decimal(text)) throw too_large();
    const DecimalParts parts(text);
    if (parts.whole.size() + scale > static_cast<size_t>(column_.type.size) ||
        parts.fraction.size() > scale) {
      throw too_large();
    }
    Wide value = 0;
    for (const char digit : parts.whole) value = value * 10 + (digit - '0');
    for (size_t at = 0; at < scale; ++at) {
      value = value * 10 + (at < parts.fraction.size() ? parts.fraction[at] - '0' : 0);
    }
    return parts.sign < 0 ? -value : value;
  }

  // As in DuckDB, the greatest count and its negative stand for the infinities.

  int64_t days(size_t row) const {
    constexpr int64_t kGreatest = std::numeric_limits<int32_t>::max();
    const Timestamp time = instant_at(values_, row);
    if (time >= kEndOfTime) return kGreatest;
    if (time <= kStartOfTime) return -kGreatest;
    const int64_t count = time.seconds / kSecondsPerDay;
    if (time != Timestamp{count * kSecondsPerDay, 0} || std::abs(count) >= kGreatest) {
      throw misfit(row, "date");
    }
    return count;
  }

  int64_t ticks(size_t row) const {
    constexpr int64_t kGreatest = std::numeric_limits<int64_t>::max();
    const Timestamp time = instant_at(values_, row);
    if (time >= kEndOfTime) return kGreatest;
    if (time <= kStartOfTime) return -kGreatest;
    const bool in_micros = column_.type.scale == kMicros;
    const int64_t part = in_micros ? time.nanos / 1000 : time.nanos;
    const Wide count = Wide{time.seconds} * kPowersOfTen[column_.type.scale] + part;
    if ((in_micros && part * 1000 != time.nanos) || count >= kGreatest || count <= -kGreatest) {
      throw misfit(row, message("timestamp of 64-bit {}seconds", in_micros ? "micro" : "nano"));
    }
    return static_cast<int64_t>(count);
  }

  const Column& values_;
  const StoredColumn& column_;
  Refusal refuse_;
};

}  // namespace

StoredType parquet_type(StoredType type) {
  if (type.kind == Kind::Timestamp || type.kind == Kind::Instant) {
    return {type.kind, 0, type.scale > kMicros ? kNanos : kMicros};
  }
  if (type.kind != Kind::Decimal) return type;
  const bool fits =
      type.size > 0 && type.size <= kMostDigits && type.scale >= 0 && type.scale <= type.size;
  return fits ? type : StoredType{};
}

struct ParquetWriter::State {
  std::vector<StoredColumn> columns;
  std::shared_ptr<SinkStream> stream;
  std::unique_ptr<parquet::ParquetFileWriter> file;
  parquet::RowGroupWriter* group = nullptr;
  size_t group_bytes = 0;
  size_t most_group_bytes = kRowGroupBytes;
};

ParquetWriter::ParquetWriter(ByteSink& sink, std::vector<StoredColumn> columns,
                             const std::map<std::string, std::string>& metadata, Compression pages)
    : state_(std::make_unique<State>(std::move(columns), std::make_shared<SinkStream>(sink))) {
  if (state_->columns.size() > kMostColumns) {
    throw Error("limit", "a Parquet file may have {} columns, and this would have {}",
                with_commas(kMostColumns), with_commas(state_->columns.size()));
  }
  parquet::schema::NodeVector nodes;
  for (StoredColumn& column : state_->columns) {
    column.type = parquet_type(column.type);
    nodes.push_back(node_of(column));
  }
  const auto pairs = std::make_shared<arrow::KeyValueMetadata>();
  for (const auto& [key, value] : metadata) pairs->Append(key, value);
  const auto root =
      parquet::schema::GroupNode::Make("schema", parquet::Repetition::REQUIRED, nodes);
  // Arrow's own allocator would keep what it frees apart from the rest of the run's memory.
  parquet::WriterProperties::Builder properties;
  properties.compression(codec_of(pages))->memory_pool(arrow::system_memory_pool());
  state_->file = parquet::ParquetFileWriter::Open(
      state_->stream, std::static_pointer_cast<parquet::schema::GroupNode>(root),
      properties.build(), pairs);
}

ParquetWriter::~ParquetWriter() { state_->stream->detach(); }

void ParquetWriter::hold_at_most(size_t bytes) {
  // The buffers of a group grow by doubling.
  state_->most_group_bytes = std::clamp(bytes / 2, kLeastRowGroupBytes, kRowGroupBytes);
}

void ParquetWriter::write(const Batch& batch, uint64_t rows_before) {
  if (batch.empty()) return;
  if (state_->group == nullptr || state_->group_bytes >= state_->most_group_bytes) {
    state_->group = state_->file->AppendBufferedRowGroup();
    state_->group_bytes = 0;
    // What is noted of each group lies between its freed buffers, so the heap grows with the file.
    if (state_->most_group_bytes < kRowGroupBytes) malloc_trim(0);
  }
  for (size_t index = 0; index < state_->columns.size(); ++index) {
    const StoredColumn& column = state_->columns[index];
    const Column values = batch.column(index);
    Encoder(values, column, refusal_by_row(column.name, rows_before))
        .write(*state_->group->column(static_cast<int>(index)));
  }
  state_->group_bytes += batch.bytes();
  state_->stream->check();
}

void ParquetWriter::finish() {
  state_->file->Close();
  state_->stream->check();
}

}  // namespace decant::files
