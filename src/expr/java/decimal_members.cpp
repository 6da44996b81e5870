#include <cmath>

#include "expr/java/member.h"

namespace decant::expr::java {
namespace {

using In = const Arguments&;

/// Java's number for the mode that refuses to round.
constexpr int64_t kUnnecessary = 7;

/// `round(mode)` gives the result by one of the other modes.
template <typename Round>
Datum rounded(int64_t mode, const Round& round) {
  if (mode < 0 || mode > kUnnecessary)
    throw thrown("IllegalArgumentException", message("{} is no rounding mode", mode));
  if (mode != kUnnecessary) return Datum::of_decimal(round(static_cast<Rounding>(mode)));
  const Decimal result = round(Rounding::Down);
  if (result.compare(round(Rounding::Up)) != 0)
    throw thrown("ArithmeticException", "the result needs rounding, and no mode is given");
  return Datum::of_decimal(result);
}

/// By the MathContext that is the last argument, if there is one.
Datum in_context(const Decimal& number, In in) {
  const Datum& context = in.data.back();
  if (context.kind != Kind::MathContext || context.integer == 0 ||
      number.precision() <= context.integer)
    return Datum::of_decimal(number);
  return rounded(context.detail, [&](Rounding mode) {
    const Decimal result =
        number.with_scale(number.scale() - number.precision() + context.integer, mode);
    return result.precision() > context.integer ? result.with_scale(result.scale() - 1, mode)
                                                : result;
  });
}

Decimal nearest_scale(const Decimal& number, int64_t wanted) {
  const Decimal shortest = number.stripped();
  return shortest.scale() < wanted || number.sign() == 0
             ? shortest.with_scale(wanted, Rounding::Down)
             : shortest;
}

Datum divide(In in) {
  const Decimal& dividend = in.decimal(0);
  const Decimal& divisor = in.decimal(1);
  if (in.size() > 2 && in[2].kind != Kind::MathContext) {
    const int64_t scale = in.size() > 3 ? in.integer(2) : dividend.scale();
    return rounded(in.data.back().integer,
                   [&](Rounding mode) { return dividend.divided_to_scale(divisor, scale, mode); });
  }
  const int precision = in.size() > 2 ? static_cast<int>(in.integer(2)) : 0;
  const Decimal quotient = dividend.divided_by(
      divisor, precision, static_cast<Rounding>(in.data.back().detail % kUnnecessary));
  if ((quotient * divisor).compare(dividend) == 0)
    return in_context(nearest_scale(quotient, dividend.scale() - divisor.scale()), in);
  if (precision == 0)
    throw thrown("ArithmeticException", "the quotient never ends")
        .help("give divide a scale and a rounding mode");
  return Datum::of_decimal(
      quotient.with_scale(quotient.scale() - quotient.precision() + precision, Rounding::Down));
}

Datum remainder(In in) {
  const Decimal whole = in.decimal(0).divided_to_scale(in.decimal(1), 0, Rounding::Down);
  return Datum::of_decimal(in.decimal(0) -
                           nearest_scale(whole, in.decimal(0).scale() - in.decimal(1).scale()) *
                               in.decimal(1));
}

Datum set_scale(In in) {
  return rounded(in.size() > 2 ? in.integer(2) : kUnnecessary,
                 [&](Rounding mode) { return in.decimal(0).with_scale(in.integer(1), mode); });
}

Datum power(In in) {
  if (in.integer(1) < 0) throw thrown("ArithmeticException", "a BigDecimal has no negative powers");
  Decimal result(1);
  for (int bit = 31; bit >= 0; --bit) {
    result = result * result;
    if (((in.integer(1) >> bit) & 1) != 0) result = result * in.decimal(0);
  }
  return Datum::of_decimal(result);
}

template <int kDirection>
Datum move_point(In in) {
  const Decimal moved = in.decimal(0).shifted(kDirection * in.integer(1));
  return Datum::of_decimal(moved.scale() < 0 ? moved.with_scale(0, Rounding::Down) : moved);
}

Datum parse(In in) {
  if (const auto number = Decimal::parse(in.text(0))) return in_context(*number, in);
  throw thrown("NumberFormatException", message("{} is no BigDecimal", quoted_value(in.text(0))));
}

template <int64_t kValue>
Datum number(In /*in*/) {
  return Datum::of_int(kValue);
}

template <int64_t kMode>
Datum mode(In /*in*/) {
  return Datum::of_integer(kMode, Kind::RoundingMode);
}

Datum math_context(int64_t precision, int64_t mode) {
  if (precision < 0) throw thrown("IllegalArgumentException", "a precision cannot be negative");
  return {.kind = Kind::MathContext, .integer = precision, .detail = static_cast<int32_t>(mode)};
}

template <int64_t kPrecision>
Datum standard_context(In /*in*/) {
  return math_context(kPrecision, static_cast<int64_t>(Rounding::HalfEven));
}

constexpr Member kMembers[] = {
    {"static BigDecimal.new(String) BigDecimal|static BigDecimal.new(String,MathContext) "
     "BigDecimal",
     parse},
    {"static BigDecimal.new(long) BigDecimal|static BigDecimal.valueOf(long) BigDecimal",
     [](In in) { return Datum::of_decimal(Decimal(in.integer(0))); }},
    {"static BigDecimal.valueOf(long,int) BigDecimal",
     [](In in) { return Datum::of_decimal(Decimal(in.integer(0)).shifted(-in.integer(1))); }},
    {"static BigDecimal.new(double) BigDecimal|static BigDecimal.new(double,MathContext) "
     "BigDecimal",
     [](In in) { return in_context(Decimal::exactly_of(in.real(0)), in); }},
    {"static BigDecimal.valueOf(double) BigDecimal",
     [](In in) { return Datum::of_decimal(Decimal::of_number(in.real(0))); }},
    {"static BigDecimal.ZERO BigDecimal", [](In) { return Datum::of_decimal(Decimal()); }},
    {"static BigDecimal.ONE BigDecimal", [](In) { return Datum::of_decimal(Decimal(1)); }},
    {"static BigDecimal.TEN BigDecimal", [](In) { return Datum::of_decimal(Decimal(10)); }},
    {"BigDecimal.add(BigDecimal) BigDecimal|BigDecimal.add(BigDecimal,MathContext) BigDecimal",
     [](In in) { return in_context(in.decimal(0) + in.decimal(1), in); }},
    {"BigDecimal.subtract(BigDecimal) BigDecimal|BigDecimal.subtract(BigDecimal,MathContext) "
     "BigDecimal",
     [](In in) { return in_context(in.decimal(0) - in.decimal(1), in); }},
    {"BigDecimal.multiply(BigDecimal) BigDecimal|BigDecimal.multiply(BigDecimal,MathContext) "
     "BigDecimal",
     [](In in) { return in_context(in.decimal(0) * in.decimal(1), in); }},
    {"BigDecimal.divide(BigDecimal) BigDecimal|BigDecimal.divide(BigDecimal,MathContext) "
     "BigDecimal",
     divide},
    {"BigDecimal.divide(BigDecimal,int) BigDecimal|BigDecimal.divide(BigDecimal,RoundingMode) "
     "BigDecimal",
     divide},
    {"BigDecimal.divide(BigDecimal,int,int) "
     "BigDecimal|BigDecimal.divide(BigDecimal,int,RoundingMode) BigDecimal",
     divide},
    {"BigDecimal.remainder(BigDecimal) BigDecimal", remainder},
    {"BigDecimal.pow(int) BigDecimal", power},
    {"BigDecimal.negate() BigDecimal",
     [](In in) { return Datum::of_decimal(in.decimal(0) * Decimal(-1)); }},
    {"BigDecimal.abs() BigDecimal", [](In in) { return Datum::of_decimal(in.decimal(0).abs()); }},
    {"BigDecimal.max(BigDecimal) BigDecimal",
     [](In in) { return in[in.decimal(0).compare(in.decimal(1)) >= 0 ? 0 : 1]; }},
    {"BigDecimal.min(BigDecimal) BigDecimal",
     [](In in) { return in[in.decimal(0).compare(in.decimal(1)) <= 0 ? 0 : 1]; }},
    {"BigDecimal.setScale(int) BigDecimal|BigDecimal.setScale(int,int) "
     "BigDecimal|BigDecimal.setScale(int,RoundingMode) BigDecimal",
     set_scale},
    {"BigDecimal.round(MathContext) BigDecimal",
     [](In in) { return in_context(in.decimal(0), in); }},
    {"BigDecimal.movePointLeft(int) BigDecimal", move_point<-1>},
    {"BigDecimal.movePointRight(int) BigDecimal", move_point<1>},
    {"BigDecimal.stripTrailingZeros() BigDecimal",
     [](In in) { return Datum::of_decimal(in.decimal(0).stripped()); }},
    {"BigDecimal.compareTo(BigDecimal) int",
     [](In in) { return Datum::of_int(in.decimal(0).compare(in.decimal(1))); }},
    {"BigDecimal.signum() int", [](In in) { return Datum::of_int(in.decimal(0).sign()); }},
    {"BigDecimal.scale() int", [](In in) { return Datum::of_int(in.decimal(0).scale()); }},
    {"BigDecimal.precision() int", [](In in) { return Datum::of_int(in.decimal(0).precision()); }},
    {"BigDecimal.toPlainString() String",
     [](In in) { return Datum::of_text(in.decimal(0).text()); }},
    {"static MathContext.new(int) MathContext",
     [](In in) { return math_context(in.integer(0), static_cast<int64_t>(Rounding::HalfUp)); }},
    {"static MathContext.new(int,RoundingMode) MathContext",
     [](In in) { return math_context(in.integer(0), in.integer(1)); }},
    {"static MathContext.DECIMAL32 MathContext", standard_context<7>},
    {"static MathContext.DECIMAL64 MathContext", standard_context<16>},
    {"static MathContext.DECIMAL128 MathContext", standard_context<34>},
    {"static BigDecimal.ROUND_UP int", number<0>},
    {"static RoundingMode.UP RoundingMode", mode<0>},
    {"static BigDecimal.ROUND_DOWN int", number<1>},
    {"static RoundingMode.DOWN RoundingMode", mode<1>},
    {"static BigDecimal.ROUND_CEILING int", number<2>},
    {"static RoundingMode.CEILING RoundingMode", mode<2>},
    {"static BigDecimal.ROUND_FLOOR int", number<3>},
    {"static RoundingMode.FLOOR RoundingMode", mode<3>},
    {"static BigDecimal.ROUND_HALF_UP int", number<4>},
    {"static RoundingMode.HALF_UP RoundingMode", mode<4>},
    {"static BigDecimal.ROUND_HALF_DOWN int", number<5>},
    {"static RoundingMode.HALF_DOWN RoundingMode", mode<5>},
    {"static BigDecimal.ROUND_HALF_EVEN int", number<6>},
    {"static RoundingMode.HALF_EVEN RoundingMode", mode<6>},
    {"static BigDecimal.ROUND_UNNECESSARY int", number<7>},
    {"static RoundingMode.UNNECESSARY RoundingMode", mode<7>},
};

}  // namespace

std::span<const Member> decimal_members() { return kMembers; }

}  // namespace decant::expr::java
