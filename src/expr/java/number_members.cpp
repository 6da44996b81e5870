#include <charconv>
#include <cmath>
#include <numbers>

#include "expr/java/member.h"
#include "expr/recent.h"
#include "values/digits.h"
#include "values/number_pattern.h"

namespace decant::expr::java {
namespace {

using In = const Arguments&;

Error not_a_number(std::string_view text, Kind kind) {
  return thrown("NumberFormatException",
                message("{} is no {}", quoted_value(text), JavaType{kind}.name()));
}

int radix_of(In in) {
  return in.size() > 1 && in.integer(1) >= 2 && in.integer(1) <= 36
             ? static_cast<int>(in.integer(1))
             : 10;
}

template <Kind kKind>
Datum parse_whole(In in) {
  std::string_view text = in.text(0);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  int64_t value = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), value, radix_of(in));
  Datum number = cast_number(Datum::of_long(value), kKind);
  if (problem != std::errc() || end != text.end() || number.integer != value)
    throw not_a_number(in.text(0), kKind);
  return number;
}

template <Kind kKind>
Datum parse_real(In in) {
  std::string_view text = trim(in.text(0));
  const double sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text == "NaN" || text == "Infinity")
    return {.kind = kKind, .real = text == "NaN" ? NAN : sign * HUGE_VAL};
  if (!text.empty() && std::string_view("dDfF").find(text.back()) != std::string::npos)
    text.remove_suffix(1);
  double value = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), value);
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.') || end != text.end())
    throw not_a_number(in.text(0), kKind);
  if (problem != std::errc()) value = text.find('-') == std::string::npos ? HUGE_VAL : 0;
  return cast_number(Datum::of_double(sign * value), kKind);
}

template <Kind kKind>
Datum value_as(In in) {
  if (!in[0].decimal) return cast_number(in[0], kKind);
  if (!is_integral(kKind)) return cast_number(Datum::of_double(in.decimal(0).to_number()), kKind);
  if (const auto whole = in.decimal(0).to_integer())
    return cast_number(Datum::of_long(*whole), kKind);
  throw thrown("ArithmeticException",
               message("{} does not fit a long", in.decimal(0).scientific_text()));
}

Datum first(In in) { return in[0]; }

/// NaN is greatest, and -0.0 is below 0.0.
Datum compare(In in) {
  if (std::isnan(in.real(0)) || std::isnan(in.real(1)))
    return Datum::of_int(int{std::isnan(in.real(0))} - int{std::isnan(in.real(1))});
  const auto order = in[0].kind <= Kind::Long ? in.integer(0) <=> in.integer(1)
                                              : std::strong_order(in.real(0), in.real(1));
  return Datum::of_int(int{order > 0} - int{order < 0});
}

template <int kSign>
Datum extreme(In in) {
  if (std::isnan(in.real(0)) || std::isnan(in.real(1))) return {.kind = in[0].kind, .real = NAN};
  return in[compare(in).integer * kSign >= 0 ? 0 : 1];
}

Datum absolute(In in) {
  if (!is_integral(in[0].kind)) return {.kind = in[0].kind, .real = std::fabs(in.real(0))};
  return cast_number(
      Datum::of_long(in.integer(0) == INT64_MIN ? INT64_MIN : std::abs(in.integer(0))), in[0].kind);
}

template <double (*kFunction)(double)>
Datum real(In in) {
  return Datum::of_double(kFunction(in.real(0)));
}

template <double (*kFunction)(double, double)>
Datum of_two(In in) {
  return Datum::of_double(kFunction(in.real(0), in.real(1)));
}

template <bool kRemainder>
Datum floored(In in) {
  const int64_t divisor = in.integer(1);
  if (divisor == 0) throw thrown("ArithmeticException", "division by zero");
  const __int128 dividend = in.integer(0);
  const __int128 quotient =
      dividend / divisor - (dividend % divisor != 0 && (dividend < 0) != (divisor < 0) ? 1 : 0);
  return cast_number(
      Datum::of_long(static_cast<int64_t>(kRemainder ? dividend - quotient * divisor : quotient)),
      in[0].kind);
}

Datum in_radix(In in) {
  std::array<char, 66> digits{};
  return Datum::of_text(
      {digits.begin(),
       std::to_chars(digits.begin(), digits.end(), in.integer(0), radix_of(in)).ptr});
}

uint64_t bits_of(const Datum& number) {
  return static_cast<uint64_t>(number.integer) &
         (number.kind == Kind::Int ? UINT32_MAX : UINT64_MAX);
}

const NumberPattern& pattern_of(In in) {
  return recent(in.machine.locale + ' ' + in.text(0),
                [&] { return NumberPattern(in.text(0), NumberSymbols::of(in.machine.locale)); });
}

Datum format(In in) {
  Bytes out;
  if (in[1].decimal) {
    pattern_of(in).print_decimal(in.decimal(1).text(), out);
  } else if (is_integral(in[1].kind)) {
    pattern_of(in).print_integer(in.integer(1), out);
  } else {
    pattern_of(in).print_number(in.real(1), out);
  }
  return Datum::of_text(std::string(out.view()));
}

constexpr Member kMembers[] = {
    {"static Long.parseLong(String?) long|static Long.parseLong(String?,int) long|static "
     "Long.valueOf(String?) Long|static Long.valueOf(String?,int) Long|static Long.new(String?) "
     "Long",
     parse_whole<Kind::Long>},
    {"static Integer.parseInt(String?) int|static Integer.parseInt(String?,int) int|static "
     "Integer.valueOf(String?) Integer|static Integer.valueOf(String?,int) Integer|static "
     "Integer.new(String?) Integer",
     parse_whole<Kind::Int>},
    {"static Double.parseDouble(String) double|static Double.valueOf(String) Double|static "
     "Double.new(String) Double",
     parse_real<Kind::Double>},
    {"static Float.parseFloat(String) float|static Float.valueOf(String) Float|static "
     "Float.new(String) Float",
     parse_real<Kind::Float>},
    {"static Boolean.parseBoolean(String?) boolean|static Boolean.valueOf(String?) Boolean|static "
     "Boolean.new(String?) Boolean",
     [](In in) { return Datum::of_boolean(equals_ignoring_case(in.text(0), "true")); }},
    {"static Long.valueOf(long) Long|static Long.new(long) Long|static Integer.valueOf(int) "
     "Integer|static Integer.new(int) Integer",
     first},
    {"static Double.valueOf(double) Double|static Double.new(double) Double|static "
     "Float.valueOf(float) Float|static Float.new(float) Float",
     first},
    {"static Boolean.valueOf(boolean) Boolean|static Boolean.new(boolean) "
     "Boolean|Boolean.booleanValue() boolean",
     first},
    {"static Character.valueOf(char) Character|Character.charValue() char", first},
    {"static Double.toString(double) String|static Float.toString(float) String|static "
     "Boolean.toString(boolean) String",
     [](In in) { return Datum::of_text(to_text(in[0], in.machine)); }},
    {"static Long.toString(long) String|static Long.toString(long,int) String|static "
     "Integer.toString(int) String|static Integer.toString(int,int) String",
     in_radix},
    {"static Long.toHexString(long) String|static Integer.toHexString(int) String",
     [](In in) { return Datum::of_text(message("{:x}", bits_of(in[0]))); }},
    {"static Long.toBinaryString(long) String|static Integer.toBinaryString(int) String",
     [](In in) { return Datum::of_text(message("{:b}", bits_of(in[0]))); }},
    {"Number.byteValue() byte", value_as<Kind::Byte>},
    {"Number.shortValue() short", value_as<Kind::Short>},
    {"Number.intValue() int", value_as<Kind::Int>},
    {"Number.longValue() long", value_as<Kind::Long>},
    {"Number.floatValue() float", value_as<Kind::Float>},
    {"Number.doubleValue() double", value_as<Kind::Double>},
    {"Long.compareTo(Long) int|Integer.compareTo(Integer) int|Double.compareTo(Double) "
     "int|Boolean.compareTo(Boolean) int",
     compare},
    {"static Long.compare(long,long) int|static Integer.compare(int,int) int|static "
     "Double.compare(double,double) int",
     compare},
    {"static Long.signum(long) int|static Integer.signum(int) int",
     [](In in) { return Datum::of_int(int{in.integer(0) > 0} - int{in.integer(0) < 0}); }},
    {"Double.isNaN() boolean|static Double.isNaN(double) boolean",
     [](In in) { return Datum::of_boolean(std::isnan(in.real(0))); }},
    {"Double.isInfinite() boolean|static Double.isInfinite(double) boolean",
     [](In in) { return Datum::of_boolean(std::isinf(in.real(0))); }},
    {"static Boolean.TRUE Boolean", [](In) { return Datum::of_boolean(true); }},
    {"static Boolean.FALSE Boolean", [](In) { return Datum::of_boolean(false); }},
    {"static Integer.MAX_VALUE int", [](In) { return Datum::of_int(INT32_MAX); }},
    {"static Integer.MIN_VALUE int", [](In) { return Datum::of_int(INT32_MIN); }},
    {"static Long.MAX_VALUE long", [](In) { return Datum::of_long(INT64_MAX); }},
    {"static Long.MIN_VALUE long", [](In) { return Datum::of_long(INT64_MIN); }},
    {"static Double.MAX_VALUE double",
     [](In) { return Datum::of_double(std::numeric_limits<double>::max()); }},
    {"static Double.MIN_VALUE double",
     [](In) { return Datum::of_double(std::numeric_limits<double>::denorm_min()); }},
    {"static Double.NaN double", [](In) { return Datum::of_double(NAN); }},
    {"static Double.POSITIVE_INFINITY double", [](In) { return Datum::of_double(HUGE_VAL); }},
    {"static Double.NEGATIVE_INFINITY double", [](In) { return Datum::of_double(-HUGE_VAL); }},
    {"static Math.PI double", [](In) { return Datum::of_double(std::numbers::pi); }},
    {"static Math.E double", [](In) { return Datum::of_double(std::numbers::e); }},
    {"static Math.abs(int) int|static Math.abs(long) long|static Math.abs(float) float|static "
     "Math.abs(double) double",
     absolute},
    {"static Math.max(int,int) int|static Math.max(long,long) long|static Math.max(float,float) "
     "float|static Math.max(double,double) double",
     extreme<1>},
    {"static Math.min(int,int) int|static Math.min(long,long) long|static Math.min(float,float) "
     "float|static Math.min(double,double) double",
     extreme<-1>},
    {"static Math.floorDiv(int,int) int|static Math.floorDiv(long,long) long", floored<false>},
    {"static Math.floorMod(int,int) int|static Math.floorMod(long,long) long", floored<true>},
    {"static Math.round(double) long",
     [](In in) { return Datum::of_long(java_round(in.real(0))); }},
    {"static Math.round(float) int",
     [](In in) { return cast_number(Datum::of_double(std::floor(in.real(0) + 0.5)), Kind::Int); }},
    {"static Math.signum(double) double",
     [](In in) {
       return Datum::of_double(std::fabs(in.real(0)) > 0 ? std::copysign(1.0, in.real(0))
                                                         : in.real(0));
     }},
    {"static Math.toRadians(double) double",
     [](In in) { return Datum::of_double(in.real(0) / 180 * std::numbers::pi); }},
    {"static Math.toDegrees(double) double",
     [](In in) { return Datum::of_double(in.real(0) * 180 / std::numbers::pi); }},
    {"static Math.floor(double) double", real<std::floor>},
    {"static Math.ceil(double) double", real<std::ceil>},
    {"static Math.rint(double) double", real<std::nearbyint>},
    {"static Math.sqrt(double) double", real<std::sqrt>},
    {"static Math.cbrt(double) double", real<std::cbrt>},
    {"static Math.exp(double) double", real<std::exp>},
    {"static Math.log(double) double", real<std::log>},
    {"static Math.log10(double) double", real<std::log10>},
    {"static Math.sin(double) double", real<std::sin>},
    {"static Math.cos(double) double", real<std::cos>},
    {"static Math.tan(double) double", real<std::tan>},
    {"static Math.asin(double) double", real<std::asin>},
    {"static Math.acos(double) double", real<std::acos>},
    {"static Math.atan(double) double", real<std::atan>},
    {"static Math.tanh(double) double", real<std::tanh>},
    {"static Math.atan2(double,double) double", of_two<std::atan2>},
    {"static Math.pow(double,double) double", of_two<std::pow>},
    {"static Math.hypot(double,double) double", of_two<std::hypot>},
    {"static DecimalFormat.new(numbermask) DecimalFormat",
     [](In in) { return Datum::of_text(in.text(0), Kind::NumberFormat); }},
    {"DecimalFormat.format(long) String|DecimalFormat.format(double) "
     "String|DecimalFormat.format(BigDecimal) String",
     format},
};

}  // namespace

std::span<const Member> number_members() { return kMembers; }

}  // namespace decant::expr::java
