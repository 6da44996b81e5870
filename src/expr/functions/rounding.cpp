#include <cmath>

#include "expr/functions/family.h"
#include "values/decimal.h"
#include "values/digits.h"

namespace decant::expr {
namespace {

/// Rounds the digits that the double prints as, so 2.675 is a half.
double rounded(double value, int64_t places, Rounding mode) {
  if (!std::isfinite(value)) return value;
  // Far from a half, one multiplication decides for every mode that goes to the nearest.
  if ((mode == Rounding::HalfCeiling || mode >= Rounding::HalfUp) && places >= 0 && places < 16) {
    const auto unit = static_cast<double>(kPowersOfTen[places]);
    const double nearest = std::round(value * unit);
    if (std::fabs(nearest) < 1e14 && std::fabs(value * unit - nearest) < 0.45) {
      return nearest / unit + 0.0;
    }
  }
  return Decimal::of_number(value).with_scale(places, mode).to_number();
}

void append_rounded(const Column& column, size_t row, int64_t places, Rounding mode,
                    ColumnBuilder& out) {
  if (column.type() == Type::Number)
    return out.append_number(rounded(column.number(row), places, mode));
  if (column.type() == Type::BigNumber) {
    return out.append_text(Decimal(column.text(row)).with_scale(places, mode).text());
  }
  if (places >= 0) return out.append_integer(column.integer(row));
  const auto result = Decimal(column.integer(row)).with_scale(places, mode).to_integer();
  if (!result) throw integer_overflow();
  out.append_integer(*result);
}

Type numeric_type(const Call& call) {
  if (!is_numeric(call.arguments[0].type)) throw not_numeric(call.arguments[0]);
  return call.arguments[0].type;
}

Rounding mode_numbered(double number) {
  if (number > -2 && number < 7) return static_cast<Rounding>(static_cast<int>(number));
  throw Error("bad_value", "{} is not a rounding mode", number)
      .help("use 0 up, 1 down, 2 ceiling, 3 floor, 4 half up, 5 half down or 6 half even");
}

/// To a whole number, or to the places that a second argument gives.
Kernel with_mode(const Call& call, Rounding mode) {
  const Type type = numeric_type(call);
  return taking(call, {type, Type::Integer},
                by_row(type, [mode](Columns in, size_t row, ColumnBuilder& out) {
                  append_rounded(in[0], row, in.size() > 1 ? in[1].integer(row) : 0, mode, out);
                }));
}

/// The last argument is the mode.
Kernel round_by_mode(const Call& call) {
  const Type type = numeric_type(call);
  const Type second = call.arguments.size() == 3 ? Type::Integer : Type::Number;
  return taking(call, {type, second, Type::Number},
                by_row(type, [](Columns in, size_t row, ColumnBuilder& out) {
                  const Rounding mode = mode_numbered(in.back().number(row));
                  append_rounded(in[0], row, in.size() == 3 ? in[1].integer(row) : 0, mode, out);
                }));
}

/// A Number is rounded by its binary value, and other types by `mode`.
Kernel to_whole(const Call& call, Rounding mode, double (*round)(double)) {
  if (numeric_type(call) != Type::Number) return with_mode(call, mode);
  return by_row(Type::Number, [round](Columns in, size_t row, ColumnBuilder& out) {
    out.append_number(round(in[0].number(row)));
  });
}

Kernel round_whole(const Call& call) {
  return to_whole(call, Rounding::HalfCeiling, [](double value) {
    return std::isfinite(value) && !truncated(value) ? value
                                                     : static_cast<double>(java_round(value));
  });
}

Kernel round_places(const Call& call) {
  const bool to_even =
      equals_ignoring_case(call.variables.get("ROUND_2_MODE").value_or(""), "ROUND_HALF_EVEN");
  return with_mode(call, to_even ? Rounding::HalfEven : Rounding::HalfCeiling);
}

Kernel round_half_away(const Call& call) { return with_mode(call, Rounding::HalfUp); }

Kernel ceiling(const Call& call) {
  return to_whole(call, Rounding::Ceiling, [](double value) { return std::ceil(value); });
}

Kernel floor(const Call& call) {
  return to_whole(call, Rounding::Floor, [](double value) { return std::floor(value); });
}

constexpr Function kFunctions[] = {
    {"round", "ROUND_STD_1", 1, Type::Integer, round_half_away},
    {"round_to", "ROUND_STD_2", 2, Type::Number, round_half_away},
    {"round_half_ceiling", "ROUND_1", 1, Type::Integer, round_whole},
    {"round_half_ceiling_to", "ROUND_2", 2, Type::Number, round_places},
    {"round_by_mode", "ROUND_CUSTOM_1", 2, Type::Number, round_by_mode},
    {"round_by_mode_to", "ROUND_CUSTOM_2", 3, Type::Number, round_by_mode},
    {"ceiling", "CEIL", 1, Type::Integer, ceiling},
    {"floor", "FLOOR", 1, Type::Integer, floor},
};

}  // namespace

std::span<const Function> rounding_functions() { return kFunctions; }

}  // namespace decant::expr
