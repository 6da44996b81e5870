#include "expr/java/datum.h"

#include <bit>
#include <charconv>
#include <cmath>

#include "expr/recent.h"
#include "values/date_pattern.h"
#include "values/digits.h"
#include "values/unicode.h"

namespace decant::expr::java {
namespace {

struct Class {
  std::string_view package;
  std::string_view name;
  /// Null for a class that has no values.
  Kind kind = Kind::Null;
  std::string_view primitive;
};

constexpr Class kClasses[] = {
    {"java.lang", "Boolean", Kind::Boolean, "boolean"},
    {"java.lang", "Character", Kind::Char, "char"},
    {"java.lang", "Byte", Kind::Byte, "byte"},
    {"java.lang", "Short", Kind::Short, "short"},
    {"java.lang", "Integer", Kind::Int, "int"},
    {"java.lang", "Long", Kind::Long, "long"},
    {"java.lang", "Float", Kind::Float, "float"},
    {"java.lang", "Double", Kind::Double, "double"},
    {"java.lang", "String", Kind::String},
    {"java.lang", "StringBuilder", Kind::StringBuilder},
    {"java.lang", "Object", Kind::Object},
    {"java.lang", "Math"},
    {"java.lang", "System"},
    {"", "byte[]", Kind::Bytes},
    {"", "String[]", Kind::Strings},
    {"java.math", "BigDecimal", Kind::BigDecimal},
    {"java.math", "RoundingMode", Kind::RoundingMode},
    {"java.math", "MathContext", Kind::MathContext},
    {"java.util", "Arrays"},
    {"java.util", "List", Kind::List},
    {"java.util", "Date", Kind::Date},
    {"java.util", "Calendar", Kind::Calendar},
    {"java.util", "Locale", Kind::Locale},
    {"java.util", "UUID", Kind::Uuid},
    {"java.util.regex", "Pattern"},
    {"java.sql", "Timestamp", Kind::Timestamp},
    {"java.text", "SimpleDateFormat", Kind::DateFormat},
    {"java.text", "DecimalFormat", Kind::NumberFormat},
    {"java.text", "Normalizer"},
    {"java.text", "Normalizer.Form", Kind::NormalForm},
    {"java.net", "URLEncoder"},
    {"java.net", "URLDecoder"},
    {"org.apache.commons.lang", "StringUtils"},
    {"org.pentaho.di.core", "Const"},
};

/// NaN gives 0, and what is too large gives the nearest.
template <typename Integer>
int64_t saturated(double value) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(value)) return 0;
  if (value >= static_cast<double>(Limits::max())) return Limits::max();
  return value <= Limits::min() ? Limits::min() : static_cast<Integer>(value);
}

/// The double with the fewest digits that is still this float.
double shortest(float value) {
  std::array<char, 32> text{};
  double wide = value;
  std::from_chars(text.begin(), std::to_chars(text.begin(), text.end(), value).ptr, wide);
  return wide;
}

std::string date_text(Timestamp instant, const std::string& mask, const Zone& zone) {
  return recent(zone.name() + ' ' + mask,
                [&] { return DatePattern(mask, {.zone = zone, .fractions = true}); })
      .print(instant);
}

}  // namespace

std::string JavaType::name() const {
  for (const Class& each : kClasses) {
    if (each.kind == kind && kind != Kind::Null)
      return std::string(is_primitive() ? each.primitive : each.name);
  }
  return kind == Kind::Null ? "null" : "a field";
}

std::optional<JavaType> find_type(std::string_view name) {
  for (const Class& each : kClasses) {
    if (each.primitive == name) return JavaType{each.kind};
    if (each.name == name && each.kind != Kind::Null)
      return JavaType{each.kind, !each.primitive.empty()};
  }
  return std::nullopt;
}

std::optional<std::string_view> find_class(std::string_view name) {
  if (name == "StringBuffer" || name == "java.lang.StringBuffer") return "StringBuilder";
  for (const Class& each : kClasses) {
    if (name == each.name || name == message("{}.{}", each.package, each.name)) return each.name;
  }
  return std::nullopt;
}

Datum cast_number(const Datum& number, Kind to) {
  const bool from_real = !is_integral(number.kind);
  if (to == Kind::Double)
    return Datum::of_double(from_real ? number.real : static_cast<double>(number.integer));
  if (to == Kind::Float)
    return {
        .kind = to,
        .real = from_real ? static_cast<float>(number.real) : static_cast<float>(number.integer)};
  int64_t value = number.integer;
  if (from_real)
    value = to == Kind::Long ? saturated<int64_t>(number.real) : saturated<int32_t>(number.real);
  if (to == Kind::Int) value = static_cast<int32_t>(value);
  if (to == Kind::Short) value = static_cast<int16_t>(value);
  if (to == Kind::Byte) value = ((value & 0xFF) ^ 0x80) - 0x80;
  if (to == Kind::Char) value = static_cast<uint16_t>(value);
  return Datum::of_integer(value, to);
}

std::string to_text(const Datum& datum, const Machine& machine) {
  switch (datum.kind) {
    case Kind::Null:
      return "null";
    case Kind::Boolean:
      return datum.integer != 0 ? "true" : "false";
    case Kind::Char:
      return to_utf8(std::u16string(1, static_cast<char16_t>(datum.integer)));
    case Kind::Byte:
    case Kind::Short:
    case Kind::Int:
    case Kind::Long:
      return std::to_string(datum.integer);
    case Kind::Float:
      return java_text(shortest(static_cast<float>(datum.real)));
    case Kind::Double:
      return java_text(datum.real);
    case Kind::BigDecimal:
      return datum.decimal->scientific_text();
    case Kind::Date:
      return date_text(Timestamp::from_millis(datum.integer), "EEE MMM dd HH:mm:ss zzz yyyy",
                       machine.zone);
    case Kind::Timestamp: {
      std::string text = date_text({floor_divide(datum.integer, 1000), datum.detail},
                                   "yyyy-MM-dd HH:mm:ss.SSSSSSSSS", machine.zone);
      return text.erase(std::max(text.find_last_not_of('0'), text.find('.') + 1) + 1);
    }
    case Kind::String:
    case Kind::StringBuilder:
    case Kind::Locale:
    case Kind::Uuid:
      return datum.text;
    default:
      throw Error("bad_value", "a {} has no text that means anything", JavaType{datum.kind}.name());
  }
}

bool equals(const Datum& left, const Datum& right) {
  if (left.kind != right.kind)
    return left.kind == Kind::Date && right.kind == Kind::Timestamp &&
           left.integer == right.integer;
  if (left.decimal)
    return left.decimal->scale() == right.decimal->scale() &&
           left.decimal->compare(*right.decimal) == 0;
  const bool same_real =
      std::bit_cast<uint64_t>(left.real) == std::bit_cast<uint64_t>(right.real) ||
      (std::isnan(left.real) && std::isnan(right.real));
  return same_real && left.integer == right.integer && left.detail == right.detail &&
         left.text == right.text;
}

Error thrown(std::string_view exception, std::string_view why) {
  return {"bad_value", "{}: {}", exception, why};
}

Error null_pointer(std::string_view what) {
  return thrown("NullPointerException", message("{} is null", what))
      .help("test for it first, as in: x == null ? null : x.trim()");
}

}  // namespace decant::expr::java
