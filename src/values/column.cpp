#include "values/column.h"

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/type.h>

#include <numeric>

namespace decant {
namespace {

class OwnedBuffer : public arrow::Buffer {
 public:
  explicit OwnedBuffer(Bytes bytes) : arrow::Buffer(nullptr, 0), bytes_(std::move(bytes)) {
    bytes_.room(0);
    bytes_.shrink();
    data_ = reinterpret_cast<const uint8_t*>(bytes_.data());
    size_ = capacity_ = static_cast<int64_t>(bytes_.size());
  }

 private:
  Bytes bytes_;
};

std::shared_ptr<arrow::Buffer> buffer(Bytes bytes) {
  return std::make_shared<OwnedBuffer>(std::move(bytes));
}

std::shared_ptr<arrow::DataType> arrow_type(Type type) {
  static const auto date = arrow::timestamp(arrow::TimeUnit::MILLI, "UTC");
  static const auto timestamp = arrow::fixed_size_binary(sizeof(Timestamp));
  switch (type) {
    case Type::Integer:
      return arrow::int64();
    case Type::Number:
      return arrow::float64();
    case Type::Date:
      return date;
    case Type::Timestamp:
      return timestamp;
    case Type::Boolean:
      return arrow::boolean();
    case Type::Binary:
      return arrow::large_binary();
    default:
      return arrow::large_utf8();
  }
}

/// Of a value or a text's offset. A builder keeps a byte for a Boolean, and packs them at the end.
size_t width(Type type) {
  if (type == Type::Boolean) return 1;
  return type == Type::Timestamp ? sizeof(Timestamp) : sizeof(int64_t);
}

Bytes bitmap(size_t bits, bool filled) {
  Bytes bytes;
  const size_t size = (bits + 7) / 8;
  std::memset(bytes.room(size), filled ? 0xFF : 0, size);
  bytes.advance(size);
  return bytes;
}

void flip(Bytes& bits, size_t index) { bits.data()[index / 8] ^= 1 << (index % 8); }

}  // namespace

Column::Column(Type type, std::shared_ptr<arrow::ArrayData> array)
    : type_(type), size_(array->length), first_bit_(array->offset), array_(std::move(array)) {
  const auto& buffers = array_->buffers;
  if (buffers[0] && array_->null_count != 0) validity_ = buffers[0]->data();
  values_ = buffers[1]->data() + (type == Type::Boolean ? 0 : first_bit_ * width(type));
  if (is_stored_as_text(type)) characters_ = buffers[2]->data_as<char>();
}

Column Column::repeat(const Value& value, size_t count) {
  ColumnBuilder builder(value.type(), count);
  if (is_stored_as_text(value.type())) builder.characters().room(value.text().size() * count);
  for (size_t row = 0; row < count; ++row) builder.append(value);
  return builder.finish();
}

Column Column::concatenate(std::span<const Column> parts) {
  if (parts.size() == 1) return parts.front();
  size_t total = 0;
  for (const Column& part : parts) total += part.size();
  ColumnBuilder builder(parts.front().type(), total);
  Rows rows;
  for (const Column& part : parts) {
    rows.resize(part.size());
    std::iota(rows.begin(), rows.end(), 0);
    builder.append(part, rows);
  }
  return builder.finish();
}

size_t Column::bytes() const {
  constexpr size_t kBookkeeping = 256;
  return kBookkeeping + size_ * width(type_) + all_text().size();
}

std::string_view Column::all_text() const {
  if (!is_stored_as_text(type_) || size_ == 0) return {};
  const auto* offsets = static_cast<const int64_t*>(values_);
  return {characters_ + offsets[0], static_cast<size_t>(offsets[size_] - offsets[0])};
}

Value Column::value(size_t row) const {
  if (is_null(row)) return Value(type_);
  if (is_stored_as_text(type_)) return Value::of_text(text(row), type_);
  if (type_ == Type::Number) return Value::of_number(number(row));
  if (type_ == Type::Timestamp) return Value::of_timestamp(timestamp(row));
  if (type_ == Type::Boolean) return Value::of_boolean(boolean(row));
  return Value::of_integer(integer(row), type_);
}

Column Column::slice(size_t first, size_t count) const {
  return {type_, array_->Slice(static_cast<int64_t>(first), static_cast<int64_t>(count))};
}

Column Column::take(std::span<const size_t> rows) const {
  ColumnBuilder builder(type_, rows.size());
  builder.append(*this, rows);
  return builder.finish();
}

ColumnBuilder::ColumnBuilder(Type type, size_t expected_rows) : type_(type) {
  values_.room((expected_rows + 1) * width(type));
  if (is_stored_as_text(type)) values_.append_raw(int64_t{0});
}

void ColumnBuilder::append_null() {
  null_rows_.push_back(size_);
  if (is_stored_as_text(type_)) return end_text();
  if (type_ == Type::Timestamp) return append_timestamp({});
  if (type_ == Type::Boolean) return append_boolean(false);
  append_integer(0);
}

void ColumnBuilder::append(const Value& value) {
  if (value.is_null()) return append_null();
  if (is_stored_as_text(type_)) return append_text(value.text());
  if (type_ == Type::Number) return append_number(value.number());
  if (type_ == Type::Timestamp) return append_timestamp(value.timestamp());
  if (type_ == Type::Boolean) return append_boolean(value.boolean());
  append_integer(value.integer());
}

void ColumnBuilder::append(const Column& column, size_t row) {
  if (column.is_null(row)) return append_null();
  if (is_stored_as_text(type_)) return append_text(column.text(row));
  if (type_ == Type::Number) return append_number(column.number(row));
  if (type_ == Type::Timestamp) return append_timestamp(column.timestamp(row));
  if (type_ == Type::Boolean) return append_boolean(column.boolean(row));
  append_integer(column.integer(row));
}

void ColumnBuilder::append(const Column& column, std::span<const size_t> rows) {
  const auto each = [&](auto append_row) {
    for (const size_t row : rows) {
      if (row == kNoRow || column.is_null(row)) {
        append_null();
      } else {
        append_row(row);
      }
    }
  };
  if (is_stored_as_text(type_)) {
    if (rows.size() <= column.size() && column.size() > 0) {
      characters_.room((column.all_text().size() / column.size() + 1) * rows.size());
    }
    each([&](size_t row) { append_text(column.text(row)); });
  } else if (type_ == Type::Number) {
    each([&](size_t row) { append_number(column.number(row)); });
  } else if (type_ == Type::Timestamp) {
    each([&](size_t row) { append_timestamp(column.timestamp(row)); });
  } else if (type_ == Type::Boolean) {
    each([&](size_t row) { append_boolean(column.boolean(row)); });
  } else {
    each([&](size_t row) { append_integer(column.integer(row)); });
  }
}

void ColumnBuilder::truncate(size_t rows) {
  size_ = rows;
  while (!null_rows_.empty() && null_rows_.back() >= rows) null_rows_.pop_back();
  if (!is_stored_as_text(type_)) return values_.truncate(rows * width(type_));
  values_.truncate((rows + 1) * sizeof(int64_t));
  characters_.truncate(reinterpret_cast<const int64_t*>(values_.data())[rows]);
}

Column ColumnBuilder::finish() {
  arrow::BufferVector buffers(1);
  if (!null_rows_.empty()) {
    Bytes validity = bitmap(size_, true);
    for (const size_t row : null_rows_) flip(validity, row);
    buffers[0] = buffer(std::move(validity));
  }
  if (type_ == Type::Boolean) {
    Bytes packed = bitmap(size_, false);
    for (size_t row = 0; row < size_; ++row) {
      packed.data()[row / 8] |= values_.data()[row] << (row % 8);
    }
    values_ = std::move(packed);
  }
  buffers.push_back(buffer(std::move(values_)));
  if (is_stored_as_text(type_)) buffers.push_back(buffer(std::move(characters_)));
  Column column(
      type_, arrow::ArrayData::Make(arrow_type(type_), static_cast<int64_t>(size_),
                                    std::move(buffers), static_cast<int64_t>(null_rows_.size())));
  *this = ColumnBuilder(type_);
  return column;
}

}  // namespace decant
