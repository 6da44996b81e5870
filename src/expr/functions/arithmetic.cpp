#include <algorithm>
#include <cmath>

#include "expr/functions/family.h"
#include "values/conversion.h"
#include "values/decimal.h"
#include "values/digits.h"
#include "values/exact_numbers.h"

namespace decant::expr {
namespace {

// Each formula is written once, over one of these three kinds of number.

struct Integers {
  static constexpr Type kType = Type::Integer;
  static int64_t read(const Column& column, size_t row) { return column.integer(row); }
  static void write(int64_t value, ColumnBuilder& out) { out.append_integer(value); }
  static int64_t of(int64_t value) { return value; }

  static int64_t add(int64_t a, int64_t b) {
    if (__builtin_add_overflow(a, b, &a)) throw integer_overflow();
    return a;
  }
  static int64_t subtract(int64_t a, int64_t b) {
    if (__builtin_sub_overflow(a, b, &a)) throw integer_overflow();
    return a;
  }
  static int64_t multiply(int64_t a, int64_t b) {
    if (__builtin_mul_overflow(a, b, &a)) throw integer_overflow();
    return a;
  }
  static int64_t divide(int64_t a, int64_t b) {
    if (b == 0) throw Error("division_by_zero", "division by zero");
    return b == -1 ? subtract(0, a) : a / b;
  }
  static int64_t remainder(int64_t a, int64_t b) { return b == -1 ? 0 : a - divide(a, b) * b; }
  static int64_t abs(int64_t a) { return a < 0 ? subtract(0, a) : a; }
  static int64_t root(int64_t a) { return java_round(std::sqrt(static_cast<double>(a))); }
};

struct Numbers {
  static constexpr Type kType = Type::Number;
  static double read(const Column& column, size_t row) { return column.number(row); }
  static void write(double value, ColumnBuilder& out) { out.append_number(value); }
  static double of(int64_t value) { return static_cast<double>(value); }

  static double add(double a, double b) { return a + b; }
  static double subtract(double a, double b) { return a - b; }
  static double multiply(double a, double b) { return a * b; }
  double divide(double a, double b) const { return a / divisor(b); }
  double remainder(double a, double b) const { return std::fmod(a, divisor(b)); }
  static double abs(double a) { return std::fabs(a); }
  static double root(double a) { return std::sqrt(a); }

  /// Kettle divides by zero, and gives an infinity or NaN.
  double divisor(double b) const {
    if (b == 0 && !kettle) throw Error("division_by_zero", "division by zero");
    return b;
  }

  bool kettle = true;
};

struct Decimals {
  explicit Decimals(const Variables& variables);

  static constexpr Type kType = Type::BigNumber;
  static Decimal read(const Column& column, size_t row) { return Decimal(column.text(row)); }
  static void write(const Decimal& value, ColumnBuilder& out) { out.append_text(value.text()); }
  static Decimal of(int64_t value) { return Decimal(value); }

  static Decimal add(const Decimal& a, const Decimal& b) { return a + b; }
  static Decimal subtract(const Decimal& a, const Decimal& b) { return a - b; }
  static Decimal multiply(const Decimal& a, const Decimal& b) { return a.times(b); }
  Decimal divide(const Decimal& a, const Decimal& b) const {
    return a.divided_by(b, precision, rounding);
  }
  static Decimal remainder(const Decimal& a, const Decimal& b) { return a.remainder(b); }
  static Decimal abs(const Decimal& a) { return a.abs(); }
  static Decimal root(const Decimal& a) { return Decimal::of_number(std::sqrt(a.to_number())); }

  int precision = 0;
  Rounding rounding = Rounding::HalfEven;
};

Decimals::Decimals(const Variables& variables) {
  constexpr std::string_view kPrecision = "KETTLE_BIGDECIMAL_DIVISION_PRECISION";
  constexpr std::array<std::string_view, 7> kModes = {"UP",      "DOWN",      "CEILING",  "FLOOR",
                                                      "HALF_UP", "HALF_DOWN", "HALF_EVEN"};
  const auto digits = parse_integer(variables.get(kPrecision).value_or("0"));
  if (!digits) throw Error("bad_option", "{} must be a whole number", kPrecision);
  precision = static_cast<int>(std::clamp<int64_t>(*digits, 0, kMostDecimalDigits));
  const auto mode = std::ranges::find(
      kModes, variables.get("KETTLE_BIGDECIMAL_DIVISION_ROUNDING_MODE").value_or(""));
  if (mode != kModes.end()) rounding = static_cast<Rounding>(mode - kModes.begin());
}

/// Kettle works in the type of the first argument, so to it 2 * 1.5 is 4. Otherwise the widest type
/// is used, and Integers give way to Numbers where the result has a fraction.
Type working_type(const Call& call, bool makes_fractions = false) {
  const Field& first = call.arguments[0];
  if (!is_numeric(first.type)) throw not_numeric(first);
  if (call.conventions.kettle) return first.type;
  Type widest = call.target == Type::BigNumber ? Type::BigNumber : Type::Integer;
  for (const Field& field : call.arguments) {
    if (!is_numeric(field.type)) throw not_numeric(field);
    widest = std::max(widest, field.type);
  }
  return makes_fractions ? std::max(widest, Type::Number) : widest;
}

/// `formula(math, argument)` gives a row's result from `argument(0)`, `argument(1)`...
template <typename Formula>
Kernel calculated(const Call& call, Type type, Formula formula) {
  const auto in_kind = [&](auto math) {
    const auto append = [math, formula](Columns in, size_t row, ColumnBuilder& out) {
      math.write(formula(math, [&](size_t i) { return math.read(in[i], row); }), out);
    };
    return taking(call, {type}, by_row(math.kType, append));
  };
  if (type == Type::Integer) return in_kind(Integers());
  return type == Type::Number ? in_kind(Numbers{call.conventions.kettle})
                              : in_kind(Decimals(call.variables));
}

void append_joined(Columns in, size_t row, ColumnBuilder& out) {
  for (const Column& column : in) out.characters().append(column.text(row));
  out.end_text();
}

void append_any(Columns in, size_t row, ColumnBuilder& out) {
  out.append_boolean(std::ranges::any_of(in, [&](const Column& one) { return one.boolean(row); }));
}

/// Takes `second` where `first` is NULL and `use` agrees, and converts only those of its rows.
template <typename Use>
Column filled(const Column& first, const Column& second, const Converter& converter, Use use) {
  Rows gaps;
  Rows picks(first.size());
  for (size_t row = 0; row < first.size(); ++row) {
    const bool is_gap = first.is_null(row) && use(row);
    picks[row] = is_gap ? first.size() + gaps.size() : row;
    if (is_gap) gaps.push_back(row);
  }
  if (gaps.empty()) return first;
  return Column::concatenate(std::array{first, converter.convert(second.take(gaps))}).take(picks);
}

Kernel sum(const Call& call) {
  const Type type = call.arguments[0].type;
  if (type == Type::String) return taking(call, {type}, by_row(type, append_joined));
  if (type == Type::Boolean) return taking(call, {type}, by_row(type, append_any));
  return calculated(call, working_type(call),
                    [three = call.arguments.size() == 3](const auto& math, auto at) {
                      const auto two = math.add(at(0), at(1));
                      return three ? math.add(two, at(2)) : two;
                    });
}

Kernel add(const Call& call) {
  Kernel kernel = sum(call);
  if (kernel.type == Type::String || call.arguments[1].type != Type::String) return kernel;
  // To Kettle, a number plus an empty text is the number.
  const Converter unchanged(call.arguments[0], kernel.type, call.conventions);
  return {kernel.type, [unchanged, run = kernel.run](Columns in) {
            return filled(run(in), in[0], unchanged,
                          [&](size_t row) { return !in[1].is_null(row); });
          }};
}

/// Dates give the milliseconds between them.
Kernel subtract(const Call& call) {
  const bool numeric = is_numeric(call.arguments[0].type);
  return calculated(call, numeric ? working_type(call) : Type::Integer,
                    [](const auto& math, auto at) { return math.subtract(at(0), at(1)); });
}

/// Kettle repeats a text that is multiplied by a number, and a negative one leaves it as it is.
Kernel repeated(const Call& call, size_t text) {
  constexpr int64_t kLongest = int64_t{1} << 28;
  const Kernel kernel = by_row(Type::String, [text](Columns in, size_t row, ColumnBuilder& out) {
    const std::string_view part = in[text].text(row);
    const int64_t given = in[1 - text].integer(row);
    const int64_t count = given < 0 || part.empty() ? 1 : given;
    if (count > kLongest / std::max<int64_t>(std::ssize(part), 1)) {
      throw Error("bad_value", "{} repeated {} times is over 256 MB", quoted_value(part), count);
    }
    for (int64_t i = 0; i < count; ++i) out.characters().append(part);
    out.end_text();
  });
  if (text == 0) return taking(call, {Type::String, Type::Integer}, kernel);
  return taking(call, {Type::Integer, Type::String}, kernel);
}

Kernel multiply(const Call& call) {
  for (const size_t text : {0, 1}) {
    if (call.conventions.kettle && call.arguments[text].type == Type::String &&
        is_numeric(call.arguments[1 - text].type)) {
      return repeated(call, text);
    }
  }
  return calculated(call, working_type(call),
                    [](const auto& math, auto at) { return math.multiply(at(0), at(1)); });
}

Kernel divide(const Call& call) {
  return calculated(call, working_type(call, true),
                    [](const auto& math, auto at) { return math.divide(at(0), at(1)); });
}

/// Alone among these, Kettle works it out in the type of the result.
Kernel remainder(const Call& call) {
  const Type type = call.conventions.kettle && call.target && is_numeric(*call.target)
                        ? *call.target
                        : working_type(call);
  return calculated(call, type,
                    [](const auto& math, auto at) { return math.remainder(at(0), at(1)); });
}

Kernel square(const Call& call) {
  return calculated(call, working_type(call),
                    [](const auto& math, auto at) { return math.multiply(at(0), at(0)); });
}

Kernel square_root(const Call& call) {
  return calculated(call, working_type(call, true),
                    [](const auto& math, auto at) { return math.root(at(0)); });
}

Kernel absolute(const Call& call) {
  return calculated(call, working_type(call),
                    [](const auto& math, auto at) { return math.abs(at(0)); });
}

Kernel percent_of(const Call& call) {
  return calculated(call, working_type(call, true), [](const auto& math, auto at) {
    return math.divide(math.multiply(math.of(100), at(0)), at(1));
  });
}

template <bool kAdds>
Kernel change_by_percent(const Call& call) {
  return calculated(call, working_type(call, true), [](const auto& math, auto at) {
    const auto change = math.divide(math.multiply(at(0), at(1)), math.of(100));
    return kAdds ? math.add(at(0), change) : math.subtract(at(0), change);
  });
}

Kernel add_product(const Call& call) {
  return calculated(call, working_type(call), [](const auto& math, auto at) {
    return math.add(at(0), math.multiply(at(1), at(2)));
  });
}

Kernel hypotenuse(const Call& call) {
  const Type type = working_type(call, true);
  return calculated(call, type, [type](const auto& math, auto at) {
    // With Integers, Kettle divides B by itself where it means to multiply.
    const auto second =
        type == Type::Integer ? math.divide(at(1), at(1)) : math.multiply(at(1), at(1));
    return math.root(math.add(math.multiply(at(0), at(0)), second));
  });
}

Kernel copy(const Call& call) {
  return {call.arguments[0].type, [](Columns in) { return in[0]; }};
}

void refuse_rounding(const Column& first, const Column& second) {
  for (size_t row = 0; row < first.size(); ++row) {
    const Column& chosen = first.is_null(row) ? second : first;
    if (chosen.type() != Type::Integer || chosen.is_null(row)) continue;
    require_exact_number(chosen.integer(row), "",
                         "set its `type` to decimal, or to number if it may be rounded");
  }
}

/// Even to Kettle, an empty text is not NULL here.
Kernel coalesce(const Call& call) {
  const Field& first = call.arguments[0];
  const Type second_type = call.arguments[1].type;
  const bool widens = !call.conventions.kettle && is_numeric(first.type) && is_numeric(second_type);
  Type type = widens ? working_type(call) : first.type;
  if (!call.conventions.kettle && type == Type::Date && second_type == Type::Timestamp)
    type = second_type;
  const bool may_round = widens && type == Type::Number && call.target != Type::Number;
  return {type,
          [one = Converter(first, type, call.conventions),
           two = Converter(call.arguments[1], type, call.conventions), may_round](Columns in) {
            if (may_round) refuse_rounding(in[0], in[1]);
            return filled(one.convert(in[0]), in[1], two, [](size_t /*row*/) { return true; });
          }};
}

constexpr Function kFunctions[] = {
    {"copy", "COPY_FIELD", 1, std::nullopt, copy},
    {"coalesce", "NVL", 2, std::nullopt, coalesce},
    {"add", "ADD", 2, Type::Number, add},
    {"add3", "ADD3", 3, Type::Number, sum},
    {"subtract", "SUBTRACT", 2, Type::Number, subtract},
    {"multiply", "MULTIPLY", 2, Type::Number, multiply},
    {"divide", "DIVIDE", 2, Type::Number, divide},
    {"remainder", "REMAINDER", 2, Type::Number, remainder},
    {"square", "SQUARE", 1, Type::Number, square},
    {"square_root", "SQUARE_ROOT", 1, Type::Number, square_root},
    {"abs", "ABS", 1, Type::Integer, absolute},
    {"percent_of", "PERCENT_1", 2, Type::Number, percent_of},
    {"subtract_percent", "PERCENT_2", 2, Type::Number, change_by_percent<false>},
    {"add_percent", "PERCENT_3", 2, Type::Number, change_by_percent<true>},
    {"add_product", "COMBINATION_1", 3, Type::Number, add_product},
    {"hypotenuse", "COMBINATION_2", 2, Type::Number, hypotenuse},
};

}  // namespace

std::span<const Function> arithmetic_functions() { return kFunctions; }

}  // namespace decant::expr
