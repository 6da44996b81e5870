#include <cmath>
#include <numbers>

#include "expr/formula/function.h"

namespace decant::expr::formula {
namespace {

/// LibFormula keeps every digit of the double.
Item of_real(double value, const Arguments& in) {
  if (!std::isfinite(value))
    throw Error("bad_value", "there is no result for {}", in.number(0).text());
  return Item::of_number(in.rules.kettle() ? Number(Decimal::exactly_of(value))
                                           : Number::of_double(value));
}

template <double (*kFunction)(double)>
Item real(const Arguments& in) {
  return of_real(kFunction(in.number(0).to_double()), in);
}

Item logarithm(const Arguments& in) {
  const double value = in.number(0).to_double();
  if (in.size() == 1 && !in.rules.kettle()) return of_real(std::log10(value), in);
  return of_real(std::log(value) / std::log(in.size() > 1 ? in.number(1).to_double() : 10), in);
}

Item logarithm_to_ten(const Arguments& in) {
  if (!in.rules.kettle()) return logarithm(in);
  return Item::of_number(real<std::log>(in).number / of_real(std::numbers::ln10, in).number);
}

/// LibFormula reads the first argument twice.
Item angle(const Arguments& in) {
  const double x = in.number(0).to_double();
  return of_real(std::atan2(in.rules.kettle() ? x : in.number(1).to_double(), x), in);
}

Item absolute(const Arguments& in) {
  return Item::of_number(in.number(0).sign() < 0 ? Number() - in.number(0) : in.number(0));
}

/// Has the sign of the divisor.
Number modulo(const Number& value, const Number& divisor) {
  const auto one = value.scale() == 0 ? value.to_integer() : std::nullopt;
  const auto two = divisor.scale() == 0 ? divisor.to_integer() : std::nullopt;
  if (one && two && *two > 0) return Number(*one % *two + (*one % *two < 0 ? *two : 0));
  return value -
         divisor * Number(value.decimal().divided_to_scale(divisor.decimal(), 0, Rounding::Floor));
}

template <int kParity>
Item has_parity(const Arguments& in) {
  const Number whole(in.number(0).decimal().with_scale(0, Rounding::Down));
  return Item::of_logical(modulo(whole, Number(2)).sign() == kParity);
}

/// Away from zero, to the next even or odd number.
template <int kParity>
Item to_parity(const Arguments& in) {
  const Number whole(in.number(0).decimal().with_scale(0, Rounding::Up));
  if (modulo(whole, Number(2)).sign() == kParity) return Item::of_number(whole);
  return Item::of_number(whole + Number(whole.sign() < 0 ? -1 : 1));
}

/// Within an array, what is not a number does not count.
std::vector<Number> numbers_of(const Arguments& in) {
  std::vector<Number> numbers;
  for (const Item& item : in.items) {
    if (!item.items) {
      numbers.push_back(in.rules.number(item));
      continue;
    }
    for (const Item& each : *item.items) {
      if (each.is_number()) numbers.push_back(in.rules.number(each));
    }
  }
  return numbers;
}

Item sum(const Arguments& in) {
  Number total;
  for (const Number& number : numbers_of(in)) total = total + number;
  return Item::of_number(total);
}

Item average(const Arguments& in) {
  return Item::of_number(sum(in).number / Number(std::ssize(numbers_of(in))));
}

template <int kSign>
Item extreme(const Arguments& in) {
  std::optional<Number> best;
  for (const Number& number : numbers_of(in)) {
    if (!best || number.compare(*best) * kSign > 0) best = number;
  }
  return Item::of_number(best.value_or(Number()));
}

Item variance(const Arguments& in) {
  const auto count = static_cast<double>(in.size());
  double total = 0;
  for (const Item& item : in.items) total += item.number.to_double();
  double squares = 0;
  for (const Item& item : in.items) squares += std::pow(item.number.to_double() - total / count, 2);
  return of_real(squares / (count - 1), in);
}

constexpr Function kFunctions[] = {
    {"ABS", "N", Type::BigNumber, absolute},
    {"INT", "N", Type::Integer,
     [](const Arguments& in) { return Item::of_number(in.number(0).whole()); }},
    {"MOD", "NN", Type::BigNumber,
     [](const Arguments& in) { return Item::of_number(modulo(in.number(0), in.number(1))); }},
    {"VALUE", "N", Type::BigNumber,
     [](const Arguments& in) { return Item::of_number(in.number(0)); }},
    {"N", "A", Type::BigNumber,
     [](const Arguments& in) {
       return Item::of_number(in.rules.try_number(in.items[0]).value_or(Number()));
     }},
    {"EVEN", "N", Type::Integer, to_parity<0>},
    {"ODD", "N", Type::Integer, to_parity<1>},
    {"ISEVEN", "N", Type::Boolean, has_parity<0>},
    {"ISODD", "N", Type::Boolean, has_parity<1>},
    {"SUM", "A*", Type::BigNumber, sum},
    {"AVERAGE", "A*", Type::BigNumber, average},
    {"MAX", "|A*", Type::BigNumber, extreme<1>},
    {"MIN", "|A*", Type::BigNumber, extreme<-1>},
    {"VAR", "NN*", Type::Number, variance},
    {"PI", "", Type::Number, [](const Arguments& in) { return of_real(std::numbers::pi, in); }},
    {"POWER", "NN", Type::Number,
     [](const Arguments& in) {
       return of_real(std::pow(in.number(0).to_double(), in.number(1).to_double()), in);
     }},
    {"SQRT", "N", Type::Number, real<std::sqrt>},
    {"EXP", "N", Type::Number, real<std::exp>},
    {"LN", "N", Type::Number, real<std::log>},
    {"LOG", "N|N", Type::Number, logarithm},
    {"LOG10", "N", Type::Number, logarithm_to_ten},
    {"SIN", "N", Type::Number, real<std::sin>},
    {"COS", "N", Type::Number, real<std::cos>},
    {"ASIN", "N", Type::Number, real<std::asin>},
    {"ACOS", "N", Type::Number, real<std::acos>},
    {"ACOSH", "N", Type::Number, real<std::acosh>},
    {"ATAN", "N", Type::Number, real<std::atan>},
    {"ATAN2", "NN", Type::Number, angle},
};

}  // namespace

std::span<const Function> number_functions() { return kFunctions; }

}  // namespace decant::expr::formula
