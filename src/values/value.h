#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include "values/field.h"

namespace decant {

/// An instant. Nanoseconds in one 64-bit count would end in the year 2262.
struct Timestamp {
  int64_t seconds = 0;  ///< Since 1970-01-01T00:00Z, rounded down.
  int64_t nanos = 0;    ///< From 0 to 999,999,999.

  static constexpr Timestamp from_millis(int64_t millis) {
    const int64_t rest = millis % 1000;
    return {millis / 1000 - (rest < 0 ? 1 : 0), (rest < 0 ? rest + 1000 : rest) * 1'000'000};
  }
  constexpr int64_t millis() const { return seconds * 1000 + nanos / 1'000'000; }
  auto operator<=>(const Timestamp&) const = default;
};

/// One value, for constants, parameters and results. Rows travel as columns.
class Value {
 public:
  /// A NULL of this type.
  explicit Value(Type type = Type::String) : type_(type) {}

  /// A String, a Binary, or a BigNumber in the form that `values/column.h` describes.
  static Value of_text(std::string_view text, Type type = Type::String) {
    Value value = present(type);
    value.text_ = text;
    return value;
  }
  /// An Integer, or a Date in milliseconds.
  static Value of_integer(int64_t integer, Type type = Type::Integer) {
    Value value = present(type);
    value.integer_ = integer;
    return value;
  }
  static Value of_boolean(bool flag) { return of_integer(flag ? 1 : 0, Type::Boolean); }
  static Value of_number(double number) {
    Value value = present(Type::Number);
    value.number_ = number;
    return value;
  }
  static Value of_timestamp(Timestamp instant) {
    Value value = of_integer(instant.seconds, Type::Timestamp);
    value.nanos_ = static_cast<int32_t>(instant.nanos);
    return value;
  }

  Type type() const { return type_; }
  bool is_null() const { return null_; }
  const std::string& text() const { return text_; }
  int64_t integer() const { return integer_; }
  bool boolean() const { return integer_ != 0; }
  double number() const { return number_; }
  Timestamp timestamp() const { return {integer_, nanos_}; }

  /// The same type and the same stored form. Kettle's equality is in `values/comparison.h`.
  bool operator==(const Value&) const = default;

 private:
  static Value present(Type type) {
    Value value(type);
    value.null_ = false;
    return value;
  }

  Type type_;
  bool null_ = true;
  int32_t nanos_ = 0;
  int64_t integer_ = 0;
  double number_ = 0;
  std::string text_;
};

}  // namespace decant
