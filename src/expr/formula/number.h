#pragma once

#include "values/decimal.h"

namespace decant::expr::formula {

/// A BigDecimal that takes no memory of its own while its digits fit an int64.
class Number {
 public:
  Number() = default;
  explicit Number(int64_t digits, int scale = 0) : digits_(digits), scale_(scale) {}
  explicit Number(const Decimal& value) : large_(value) {}

  /// As `new BigDecimal(text)`.
  static std::optional<Number> parse(std::string_view text);
  /// By the digits that Java prints for it. Throws unless it is finite.
  static Number of_double(double value);

  Decimal decimal() const;
  double to_double() const;
  /// Without its fraction; nothing when an int64 cannot hold that.
  std::optional<int64_t> to_integer() const;
  /// Java's `toString`.
  std::string text() const;
  int sign() const;
  int64_t scale() const { return large_ ? large_->scale() : scale_; }
  int compare(const Number& other) const;

  Number operator+(const Number& other) const;
  Number operator-(const Number& other) const;
  Number operator*(const Number& other) const;
  /// To 40 places, without trailing zeros. Throws "division_by_zero".
  Number operator/(const Number& other) const;
  /// Rounded down, unless it lacks only what a division to 40 places may have lost.
  Number whole() const;
  /// What a formula gives: 34 places at most, so that 1/3*3 is 1.
  Number tuned() const;

 private:
  struct Aligned;
  std::optional<Aligned> aligned_with(const Number& other) const;

  int64_t digits_ = 0;
  int scale_ = 0;
  std::optional<Decimal> large_;
};

/// The places to which LibFormula divides.
constexpr int kDivisionScale = 40;

}  // namespace decant::expr::formula
