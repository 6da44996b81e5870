#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "values/calendar.h"
#include "values/decimal.h"

namespace decant::expr::java {

/// The primitives, in the order in which they widen, and the classes that expressions may use.
enum class Kind {
  Null,
  Boolean,
  Char,
  Byte,
  Short,
  Int,
  Long,
  Float,
  Double,
  String,
  BigDecimal,
  Date,
  Timestamp,
  Bytes,
  Strings,
  List,
  StringBuilder,
  Calendar,
  DateFormat,
  NumberFormat,
  RoundingMode,
  MathContext,
  Locale,
  NormalForm,
  Uuid,
  Object,
  /// Of a field, while an expression is checked without its fields.
  Unknown,
};

constexpr bool is_integral(Kind kind) { return kind >= Kind::Char && kind <= Kind::Long; }
constexpr bool is_arithmetic(Kind kind) { return kind >= Kind::Char && kind <= Kind::Double; }

/// What the compiler knows of a value.
struct JavaType {
  Kind kind = Kind::Null;
  /// Long rather than long.
  bool boxed = false;

  bool is_primitive() const { return !boxed && kind >= Kind::Boolean && kind <= Kind::Double; }
  std::string name() const;
  bool operator==(const JavaType&) const = default;
};

/// By its simple name, such as "long", "Long" or "byte[]".
std::optional<JavaType> find_type(std::string_view name);
/// The simple name of a known class, given that or its full name. Some have only static members.
std::optional<std::string_view> find_class(std::string_view name);

/// A value. Objects are copied, since no expression can change one that something else holds.
struct Datum {
  static Datum of_integer(int64_t value, Kind kind) { return {.kind = kind, .integer = value}; }
  static Datum of_boolean(bool value) { return of_integer(value ? 1 : 0, Kind::Boolean); }
  static Datum of_int(int64_t value) { return of_integer(static_cast<int32_t>(value), Kind::Int); }
  static Datum of_long(int64_t value) { return of_integer(value, Kind::Long); }
  static Datum of_double(double value) { return {.kind = Kind::Double, .real = value}; }
  static Datum of_text(std::string text, Kind kind = Kind::String) {
    return {.kind = kind, .text = std::move(text)};
  }
  static Datum of_decimal(const Decimal& value) {
    return {.kind = Kind::BigDecimal, .decimal = value};
  }

  bool is_null() const { return kind == Kind::Null; }

  Kind kind = Kind::Null;
  /// Also a date's milliseconds, a rounding mode, and a MathContext's precision.
  int64_t integer = 0;
  /// A Timestamp's nanoseconds within its second, and a MathContext's rounding mode.
  int32_t detail = 0;
  double real = 0;
  /// Also bytes, a locale's name, and a format's pattern.
  std::string text;
  std::optional<Decimal> decimal;
  /// The elements of a String[] or a List, and a format's locale.
  std::vector<std::string> texts;
};

/// What the JVM's defaults are to Kettle.
struct Machine {
  Zone zone;
  std::string locale;
  std::string charset;
};

/// Java's cast between numeric primitives.
Datum cast_number(const Datum& number, Kind to);
/// Java's `String.valueOf`.
std::string to_text(const Datum& datum, const Machine& machine);
/// Java's `equals`.
bool equals(const Datum& left, const Datum& right);

/// What Java would throw, such as a NumberFormatException.
Error thrown(std::string_view exception, std::string_view why);
Error null_pointer(std::string_view what);

}  // namespace decant::expr::java
