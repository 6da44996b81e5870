#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct mpd_t;

namespace decant {

/// Java's modes under Java's numbers, and Kettle's own -1, which sends halves towards +infinity.
enum class Rounding { HalfCeiling = -1, Up, Down, Ceiling, Floor, HalfUp, HalfDown, HalfEven };

/// The most digits that a BigNumber may have when written out. PostgreSQL's longest has 147,455.
constexpr int64_t kMostDecimalDigits = 200'000;

/// Java's BigDecimal: an exact, finite number with a scale of its own.
/// Whatever would pass kMostDecimalDigits throws "number_too_long".
class Decimal {
 public:
  /// Zero.
  Decimal() : Decimal(int64_t{0}) {}
  explicit Decimal(int64_t value);
  /// From a BigNumber column's text. Throws "bad_value" for NaN and the infinities.
  explicit Decimal(std::string_view text);

  /// As `new BigDecimal(text)`: "-1.50", "+.5", "1e-3". Nothing for other or too long a number.
  static std::optional<Decimal> parse(std::string_view text);
  /// As `BigDecimal.valueOf`, so 0.1 is "0.1" and 2 is "2.0". Throws unless it is finite.
  static Decimal of_number(double value);
  /// As `new BigDecimal(value)`, with every digit that the binary fraction has.
  static Decimal exactly_of(double value);

  /// Java's `toString`, which has an exponent for a negative scale and below 0.000001.
  std::string scientific_text() const;
  /// The form that a column holds: plain digits with their scale.
  std::string text() const;
  double to_number() const;
  /// Without its fraction; nothing when an int64 cannot hold that.
  std::optional<int64_t> to_integer() const;
  int sign() const;
  int64_t scale() const;
  /// The count of its digits, from the first that is not 0.
  int64_t precision() const;
  /// Negative, zero or positive, by value alone: 1.0 equals 1.00.
  int compare(const Decimal& other) const;

  Decimal operator+(const Decimal& other) const;
  Decimal operator-(const Decimal& other) const;
  Decimal operator*(const Decimal& other) const;
  Decimal abs() const;
  /// Java's `setScale`. A negative scale rounds to tens, hundreds and so on.
  Decimal with_scale(int64_t scale, Rounding rounding) const;
  /// Java's `stripTrailingZeros`.
  Decimal stripped() const;
  /// Java's `scaleByPowerOfTen`.
  Decimal shifted(int64_t places) const;
  /// Throws "division_by_zero".
  Decimal divided_to_scale(const Decimal& divisor, int64_t scale, Rounding rounding) const;

  // Kettle's own operations, which give a whole result the scale 0.

  Decimal times(const Decimal& other) const;
  /// To `precision` digits. With 0 it is exact where the quotient ends, and else has 34 digits.
  /// Throws "division_by_zero", as `remainder` does.
  Decimal divided_by(const Decimal& divisor, int precision = 0,
                     Rounding rounding = Rounding::HalfEven) const;
  /// Has the sign of this number.
  Decimal remainder(const Decimal& divisor) const;

 private:
  using Storage = std::shared_ptr<mpd_t>;
  explicit Decimal(Storage value);
  Decimal whole_without_scale() const;

  Storage value_;
};

// These work on a BigNumber column's text, NaN and the infinities included.

bool is_finite_decimal(std::string_view text);
/// Whether text is a finite number in the very form that a column holds.
bool is_plain_decimal(std::string_view text);
double decimal_to_number(std::string_view text);
/// By value, in the order of doubles: NaN is greatest.
int compare_decimals(std::string_view left, std::string_view right);

/// A finite BigNumber's text in parts, without leading or trailing zeros.
struct DecimalParts {
  explicit DecimalParts(std::string_view text);

  int sign = 0;
  std::string_view whole;
  std::string_view fraction;
};

}  // namespace decant
