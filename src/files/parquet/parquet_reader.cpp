#include "files/parquet/parquet_reader.h"

#include <arrow/memory_pool.h>
#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include <limits>

#include "base/number_text.h"
#include "files/parquet/ranged_file.h"
#include "files/volume.h"
#include "values/batch.h"
#include "values/calendar.h"
#include "values/digits.h"
#include "values/instants.h"

namespace decant::files {
namespace {

using Kind = StoredType::Kind;
using Logical = parquet::LogicalType;
using Physical = parquet::Type;

constexpr int64_t kReadAheadBytes = int64_t{64} << 10;
/// There each read is a request of its own.
constexpr int64_t kRemoteReadAheadBytes = int64_t{4} << 20;
/// Rows are read in steps that start this small, since a single one may be large.
constexpr size_t kFirstStep = 16;
constexpr int64_t kJulianDayOf1970 = 2'440'588;

int digits_of_unit(Logical::TimeUnit::unit unit) {
  if (unit == Logical::TimeUnit::MILLIS) return 3;
  return unit == Logical::TimeUnit::MICROS ? 6 : 9;
}

StoredType integer_type(const parquet::IntLogicalType& logical) {
  if (logical.is_signed()) return {Kind::Integer, std::max(logical.bit_width(), 16)};
  if (logical.bit_width() == 64) return {Kind::Unsigned};
  return {Kind::Integer, 2 * logical.bit_width()};
}

void describe_plain(Physical::type physical, ParquetColumn& column) {
  switch (physical) {
    case Physical::BOOLEAN:
      column.type = {Kind::Boolean};
      break;
    case Physical::INT32:
    case Physical::INT64:
      column.type = {Kind::Integer, physical == Physical::INT32 ? 32 : 64};
      break;
    case Physical::INT96:
      column.type = {Kind::Timestamp, 0, 6};
      break;
    case Physical::FLOAT:
      column.sql_type = "real";
      [[fallthrough]];
    case Physical::DOUBLE:
      column.type = {Kind::Double};
      break;
    default:
      column.type = {Kind::Binary};
  }
}

ParquetColumn describe(const parquet::schema::Node& node) {
  ParquetColumn column{{node.name(), {}, !node.is_required()}};
  const Logical& logical = *node.logical_type();
  if (node.is_group() || node.is_repeated()) {
    column.unreadable = "nested";
  } else if (logical.is_interval()) {
    column.unreadable = "an interval";
  } else if (logical.is_int()) {
    column.type = integer_type(static_cast<const parquet::IntLogicalType&>(logical));
  } else if (logical.is_decimal()) {
    const auto& decimal = static_cast<const parquet::DecimalLogicalType&>(logical);
    column.type = {Kind::Decimal, decimal.precision(), decimal.scale()};
  } else if (logical.is_date()) {
    column.type = {Kind::Date};
  } else if (logical.is_timestamp()) {
    const auto& time = static_cast<const parquet::TimestampLogicalType&>(logical);
    column.type = {time.is_adjusted_to_utc() ? Kind::Instant : Kind::Timestamp, 0,
                   digits_of_unit(time.time_unit())};
  } else if (logical.is_time()) {
    column.sql_type = "time";
  } else if (logical.is_UUID()) {
    column.sql_type = "uuid";
  } else if (logical.is_JSON()) {
    column.sql_type = "json";
  } else if (logical.is_float16()) {
    column.type = {Kind::Double};
    column.sql_type = "real";
  } else if (!logical.is_string() && !logical.is_enum()) {
    describe_plain(static_cast<const parquet::schema::PrimitiveNode&>(node).physical_type(),
                   column);
  }
  return column;
}

/// Turns one column chunk into values.
class Decoder {
 public:
  Decoder(std::shared_ptr<parquet::ColumnReader> reader, const ParquetColumn& column)
      : reader_(std::move(reader)),
        column_(column),
        logical_(*reader_->descr()->logical_type()),
        values_(column.type.type()) {}

  size_t bytes() const { return values_.bytes(); }
  Column finish() { return values_.finish(); }

  void read(size_t rows) {
    const bool is_unsigned =
        logical_.is_int() && !static_cast<const parquet::IntLogicalType&>(logical_).is_signed();
    const size_t length = reader_->descr()->type_length();
    switch (reader_->type()) {
      case Physical::BOOLEAN:
        return pull<parquet::BooleanType>(rows, [&](bool item) { values_.append_boolean(item); });
      case Physical::INT32:
        return pull<parquet::Int32Type>(rows, [&](int32_t item) {
          add_whole(is_unsigned ? int64_t{static_cast<uint32_t>(item)} : int64_t{item});
        });
      case Physical::INT64:
        return pull<parquet::Int64Type>(rows, [&](int64_t item) { add_whole(item); });
      case Physical::INT96:
        return pull<parquet::Int96Type>(rows, [&](const auto& item) { add_julian(item); });
      case Physical::FLOAT:
        return pull<parquet::FloatType>(
            rows, [&](float item) { values_.append_number(widen_float(item)); });
      case Physical::DOUBLE:
        return pull<parquet::DoubleType>(rows, [&](double item) { values_.append_number(item); });
      case Physical::BYTE_ARRAY:
        return pull<parquet::ByteArrayType>(
            rows, [&](const auto& item) { add_bytes(item.ptr, item.len); });
      default:
        return pull<parquet::FLBAType>(rows,
                                       [&](const auto& item) { add_bytes(item.ptr, length); });
    }
  }

 private:
  template <typename Stored, typename Add>
  void pull(size_t rows, const Add& add) {
    auto& reader = static_cast<parquet::TypedColumnReader<Stored>&>(*reader_);
    std::vector<int16_t> levels(rows, 1);
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector of bool has no array
    const auto items = std::make_unique<typename Stored::c_type[]>(rows);
    for (auto left = static_cast<int64_t>(rows); left > 0;) {
      int64_t present = 0;
      const int64_t count = reader.ReadBatch(left, levels.data(), nullptr, items.get(), &present);
      if (count == 0) throw parquet::ParquetException("a column ends before its row group does");
      for (int64_t row = 0, next = 0; row < count; ++row) {
        if (levels[row] == 0) {
          values_.append_null();
        } else {
          add(items[next++]);
        }
      }
      left -= count;
    }
  }

  void add_whole(int64_t whole) {
    switch (column_.type.kind) {
      case Kind::Unsigned:
        return values_.append_text(std::to_string(static_cast<uint64_t>(whole)));
      case Kind::Decimal:
        return add_decimal(std::to_string(whole));
      case Kind::Date:
        if (add_infinity(whole, std::numeric_limits<int32_t>::max())) return;
        return append_instant({whole * kSecondsPerDay, 0}, values_);
      case Kind::Timestamp:
      case Kind::Instant:
        if (add_infinity(whole, std::numeric_limits<int64_t>::max())) return;
        return values_.append_timestamp(from_ticks(whole, column_.type.scale));
      case Kind::Text:
        return add_time_of_day(whole);
      default:
        return values_.append_integer(whole);
    }
  }

  bool add_infinity(int64_t whole, int64_t greatest) {
    if (whole > -greatest && whole < greatest) return false;
    append_instant(whole > 0 ? kEndOfTime : kStartOfTime, values_);
    return true;
  }

  static Timestamp from_ticks(int64_t ticks, int digits) {
    const int64_t rest = ticks % kPowersOfTen[digits];
    return {floor_divide(ticks, kPowersOfTen[digits]),
            (rest < 0 ? rest + kPowersOfTen[digits] : rest) * kPowersOfTen[9 - digits]};
  }

  void add_time_of_day(int64_t ticks) {
    const auto unit = static_cast<const parquet::TimeLogicalType&>(logical_).time_unit();
    const auto [seconds, nanos] = from_ticks(ticks, digits_of_unit(unit));
    std::string text =
        message("{:02}:{:02}:{:02}.{:09}", seconds / 3600, seconds / 60 % 60, seconds % 60, nanos);
    text.resize(text.find_last_not_of('0') + (nanos == 0 ? 0 : 1));
    values_.append_text(text);
  }

  void add_julian(const parquet::Int96& item) {
    int64_t nanos = 0;
    std::memcpy(&nanos, &item, sizeof(nanos));
    Timestamp time = from_ticks(nanos, 9);
    time.seconds += (static_cast<int32_t>(item.value[2]) - kJulianDayOf1970) * kSecondsPerDay;
    values_.append_timestamp(time);
  }

  void add_decimal(std::string digits) {
    const size_t scale = column_.type.scale;
    const size_t sign = digits.starts_with('-') ? 1 : 0;
    if (digits.size() <= sign + scale) digits.insert(sign, sign + scale + 1 - digits.size(), '0');
    if (scale > 0) digits.insert(digits.size() - scale, 1, '.');
    values_.append_text(digits);
  }

  void add_bytes(const uint8_t* bytes, size_t size) {
    if (column_.type.kind == Kind::Decimal) {
      const auto value = arrow::Decimal256::FromBigEndian(bytes, static_cast<int32_t>(size));
      if (!value.ok()) throw parquet::ParquetException(value.status().message());
      add_decimal(value->ToIntegerString());
    } else if (column_.type.kind == Kind::Double) {
      values_.append_number(arrow::util::Float16::FromLittleEndian(bytes).ToDouble());
    } else if (logical_.is_UUID()) {
      for (size_t at = 0; at < size; ++at) {
        const bool follows_dash = at >= 4 && at <= 10 && at % 2 == 0;
        values_.characters().append(message("{}{:02x}", follows_dash ? "-" : "", bytes[at]));
      }
      values_.end_text();
    } else {
      values_.append_text({reinterpret_cast<const char*>(bytes), size});
    }
  }

  std::shared_ptr<parquet::ColumnReader> reader_;
  const ParquetColumn& column_;
  const Logical& logical_;
  ColumnBuilder values_;
};

/// Fills the decoders with up to `most` rows, and returns how many. `step` learns the rows' size.
size_t fill(std::vector<Decoder>& decoders, size_t most, size_t& step) {
  size_t rows = 0;
  for (size_t bytes = 0; rows < most && bytes < kBatchBytes;) {
    const size_t count = std::min(step, most - rows);
    bytes = 0;
    for (Decoder& decoder : decoders) {
      decoder.read(count);
      bytes += decoder.bytes();
    }
    rows += count;
    step = std::clamp<size_t>(kBatchBytes * rows / (4 * bytes + 1), 1, 2 * step);
  }
  return rows;
}

Error damaged(const std::string& path, const parquet::ParquetException& problem) {
  return Error("bad_parquet", "cannot read {} as Parquet: {}", path, problem.what()).at({path});
}

}  // namespace

struct ParquetReader::State {
  std::string path;
  std::unique_ptr<parquet::ParquetFileReader> file;
  std::vector<ParquetColumn> columns;
};

ParquetReader::ParquetReader(const std::string& path) : state_(std::make_unique<State>(path)) {
  parquet::ReaderProperties properties(arrow::system_memory_pool());
  properties.enable_buffered_stream();
  properties.set_buffer_size(is_remote(path) ? kRemoteReadAheadBytes : kReadAheadBytes);
  properties.set_page_checksum_verification(true);
  try {
    state_->file = is_remote(path) ? parquet::ParquetFileReader::Open(ranged_file(path), properties)
                                   : parquet::ParquetFileReader::OpenFile(path, false, properties);
  } catch (const parquet::ParquetException& problem) {
    throw damaged(path, problem);
  }
  const auto& root = *state_->file->metadata()->schema()->group_node();
  for (int index = 0; index < root.field_count(); ++index) {
    state_->columns.push_back(describe(*root.field(index)));
  }
}

ParquetReader::~ParquetReader() = default;

const std::vector<ParquetColumn>& ParquetReader::columns() const { return state_->columns; }

int64_t ParquetReader::rows() const { return state_->file->metadata()->num_rows(); }

std::string ParquetReader::metadata(const std::string& key) const {
  const auto pairs = state_->file->metadata()->key_value_metadata();
  const int index = pairs ? pairs->FindKey(key) : -1;
  return index < 0 ? std::string() : pairs->value(index);
}

void ParquetReader::check_readable(size_t index) const {
  const ParquetColumn& column = state_->columns[index];
  if (column.unreadable.empty()) return;
  throw Error("unsupported_type", "column \"{}\" is {}, which decant cannot read from Parquet",
              column.name, column.unreadable)
      .at({state_->path})
      .help("copy only the other columns, or export the data as JSON Lines");
}

void ParquetReader::read(std::span<const size_t> indexes, size_t batch_rows,
                         const Receiver& receive) const {
  for (const size_t index : indexes) check_readable(index);
  const auto metadata = state_->file->metadata();
  const parquet::SchemaDescriptor& schema = *metadata->schema();
  size_t step = kFirstStep;
  try {
    for (int number = 0; number < metadata->num_row_groups(); ++number) {
      const auto group = state_->file->RowGroup(number);
      auto left = static_cast<size_t>(group->metadata()->num_rows());
      if (left == 0) continue;
      std::vector<Decoder> decoders;
      for (const size_t index : indexes) {
        const int leaf = schema.ColumnIndex(*schema.group_node()->field(static_cast<int>(index)));
        decoders.emplace_back(group->Column(leaf), state_->columns[index]);
      }
      while (left > 0) {
        const size_t rows = fill(decoders, std::min(left, batch_rows), step);
        left -= rows;
        std::vector<Column> columns;
        columns.reserve(decoders.size());
        for (Decoder& decoder : decoders) columns.push_back(decoder.finish());
        receive(std::move(columns), rows);
      }
    }
  } catch (const parquet::ParquetException& problem) {
    throw damaged(state_->path, problem);
  }
}

}  // namespace decant::files
