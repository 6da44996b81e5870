#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "values/value.h"

namespace arrow {
struct ArrayData;
}

namespace decant {

/// Row numbers within a column or a batch.
using Rows = std::vector<size_t>;
/// Among the rows to take, gives a NULL.
constexpr size_t kNoRow = static_cast<size_t>(-1);

/// An immutable Arrow array, readable without Arrow's headers. Copies and slices share its memory.
///
/// | Type      | Arrow type            | Read with   | Holds                                     |
/// |-----------|-----------------------|-------------|-------------------------------------------|
/// | String    | large_utf8            | `text`      |                                           |
/// | Integer   | int64                 | `integer`   |                                           |
/// | Number    | float64               | `number`    |                                           |
/// | BigNumber | large_utf8            | `text`      | Plain digits with their scale, as "-1.50" |
/// | Date      | timestamp[ms, UTC]    | `integer`   | Milliseconds since 1970                   |
/// | Timestamp | fixed_size_binary(16) | `timestamp` |                                           |
/// | Boolean   | bool                  | `boolean`   |                                           |
/// | Binary    | large_binary          | `text`      |                                           |
///
/// A NULL reads as zero, false or the empty text.
class Column {
 public:
  Column() = default;
  /// The array must have the Arrow type that the table gives.
  Column(Type type, std::shared_ptr<arrow::ArrayData> array);

  static Column repeat(const Value& value, size_t count);
  static Column nulls(Type type, size_t count) { return repeat(Value(type), count); }
  /// At least one part, and all of one type.
  static Column concatenate(std::span<const Column> parts);

  Type type() const { return type_; }
  size_t size() const { return size_; }
  /// The memory that its own rows take.
  size_t bytes() const;
  const std::shared_ptr<arrow::ArrayData>& array() const { return array_; }

  bool may_have_nulls() const { return validity_ != nullptr; }
  bool is_null(size_t row) const { return validity_ != nullptr && !bit(validity_, row); }
  int64_t integer(size_t row) const { return static_cast<const int64_t*>(values_)[row]; }
  double number(size_t row) const { return static_cast<const double*>(values_)[row]; }
  Timestamp timestamp(size_t row) const { return static_cast<const Timestamp*>(values_)[row]; }
  bool boolean(size_t row) const { return bit(static_cast<const uint8_t*>(values_), row); }
  std::string_view text(size_t row) const {
    const auto* offsets = static_cast<const int64_t*>(values_);
    return {characters_ + offsets[row], static_cast<size_t>(offsets[row + 1] - offsets[row])};
  }
  /// The texts of all rows, end to end.
  std::string_view all_text() const;
  Value value(size_t row) const;

  Column slice(size_t first, size_t count) const;
  Column take(std::span<const size_t> rows) const;

 private:
  bool bit(const uint8_t* bits, size_t row) const {
    return ((bits[(row + first_bit_) / 8] >> ((row + first_bit_) % 8)) & 1) != 0;
  }

  Type type_ = Type::String;
  size_t size_ = 0;
  size_t first_bit_ = 0;
  const uint8_t* validity_ = nullptr;
  const void* values_ = nullptr;
  const char* characters_ = nullptr;
  std::shared_ptr<arrow::ArrayData> array_;
};

/// Builds a column a value at a time. Use the `append` that matches how the type is read.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(Type type, size_t expected_rows = 0);

  Type type() const { return type_; }
  size_t size() const { return size_; }
  size_t bytes() const { return values_.size() + characters_.size(); }

  void append_null();
  void append_integer(int64_t value) { append_fixed(value); }
  void append_number(double value) { append_fixed(value); }
  void append_timestamp(Timestamp value) { append_fixed(value); }
  void append_boolean(bool value) { append_fixed(static_cast<uint8_t>(value)); }
  void append_text(std::string_view value) {
    characters_.append(value);
    end_text();
  }
  /// To write a text in place: append to `characters()`, then call `end_text`.
  Bytes& characters() { return characters_; }
  void end_text() { append_fixed(static_cast<int64_t>(characters_.size())); }

  /// These take values of the builder's own type, and NULLs of any.
  void append(const Value& value);
  void append(const Column& column, size_t row);
  void append(const Column& column, std::span<const size_t> rows);

  /// Forgets all but the first rows.
  void truncate(size_t rows);
  /// Hands over the rows, and starts again empty.
  Column finish();

 private:
  template <typename T>
  void append_fixed(const T& value) {
    values_.append_raw(value);
    ++size_;
  }

  Type type_;
  size_t size_ = 0;
  Bytes values_;
  Bytes characters_;
  Rows null_rows_;
};

}  // namespace decant
