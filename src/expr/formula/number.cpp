#include "expr/formula/number.h"

#include <cmath>

#include "base/diagnostic.h"
#include "values/calendar.h"
#include "values/digits.h"

namespace decant::expr::formula {
namespace {

constexpr int kMostSmallScale = 18;
constexpr int kResultScale = 34;

}  // namespace

/// The digits of two numbers at one scale.
struct Number::Aligned {
  int64_t left = 0;
  int64_t right = 0;
  int scale = 0;
};

std::optional<Number::Aligned> Number::aligned_with(const Number& other) const {
  if (large_ || other.large_) return std::nullopt;
  Aligned both{.scale = std::max(scale_, other.scale_)};
  if (__builtin_mul_overflow(digits_, kPowersOfTen[both.scale - scale_], &both.left) ||
      __builtin_mul_overflow(other.digits_, kPowersOfTen[both.scale - other.scale_], &both.right)) {
    return std::nullopt;
  }
  return both;
}

std::optional<Number> Number::parse(std::string_view text) {
  const size_t point = std::min(text.find('.'), text.size());
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  if (text.size() <= kMostSmallScale && !fraction.starts_with('-')) {
    const auto whole = read_short_integer(text.substr(0, point));
    const auto part = fraction.empty() ? 0 : read_short_integer(fraction);
    if (whole && part) {
      const int64_t digits =
          *whole * kPowersOfTen[fraction.size()] + (text[0] == '-' ? -*part : *part);
      return Number(digits, static_cast<int>(fraction.size()));
    }
  }
  if (text.find_first_not_of("0123456789+-.eE") != std::string::npos) return std::nullopt;
  const std::optional<Decimal> large = Decimal::parse(text);
  return large ? std::optional(Number(*large)) : std::nullopt;
}

Number Number::of_double(double value) {
  if (!std::isfinite(value)) throw Error("bad_value", "cannot calculate with {}", java_text(value));
  // Java prints these without an exponent, and with at least one place.
  if (std::fabs(value) >= 1e-3 && std::fabs(value) < 1e7) {
    for (int scale = 1; scale <= 6; ++scale) {
      const auto power = static_cast<double>(kPowersOfTen[scale]);
      const double digits = std::nearbyint(value * power);
      if (digits / power == value) return Number(static_cast<int64_t>(digits), scale);
    }
  }
  return *parse(java_text(value));
}

Decimal Number::decimal() const {
  if (large_) return *large_;
  return scale_ == 0 ? Decimal(digits_) : Decimal(digits_).shifted(-scale_);
}

double Number::to_double() const {
  constexpr int64_t kExact = int64_t{1} << 53;
  if (large_ || digits_ > kExact || digits_ < -kExact) return decimal().to_number();
  return static_cast<double>(digits_) / static_cast<double>(kPowersOfTen[scale_]);
}

std::optional<int64_t> Number::to_integer() const {
  return large_ ? large_->to_integer() : digits_ / kPowersOfTen[scale_];
}

std::string Number::text() const {
  return large_ || scale_ != 0 ? decimal().scientific_text() : std::to_string(digits_);
}

int Number::sign() const { return large_ ? large_->sign() : int{digits_ > 0} - int{digits_ < 0}; }

int Number::compare(const Number& other) const {
  if (const auto both = aligned_with(other))
    return int{both->left > both->right} - int{both->left < both->right};
  return decimal().compare(other.decimal());
}

Number Number::operator+(const Number& other) const {
  int64_t sum = 0;
  const auto both = aligned_with(other);
  if (both && !__builtin_add_overflow(both->left, both->right, &sum))
    return Number(sum, both->scale);
  return Number(decimal() + other.decimal());
}

Number Number::operator-(const Number& other) const {
  int64_t rest = 0;
  const auto both = aligned_with(other);
  if (both && !__builtin_sub_overflow(both->left, both->right, &rest))
    return Number(rest, both->scale);
  return Number(decimal() - other.decimal());
}

Number Number::operator*(const Number& other) const {
  int64_t product = 0;
  if (!large_ && !other.large_ && scale_ + other.scale_ <= kMostSmallScale &&
      !__builtin_mul_overflow(digits_, other.digits_, &product)) {
    return Number(product, scale_ + other.scale_);
  }
  return Number(decimal() * other.decimal());
}

Number Number::operator/(const Number& other) const {
  if (const auto both = aligned_with(other); both && both->right > 0) {
    int64_t dividend = both->left;
    for (int scale = 0; scale <= kMostSmallScale; ++scale) {
      if (dividend % both->right == 0) return Number(dividend / both->right, scale);
      if (__builtin_mul_overflow(dividend, 10, &dividend)) break;
    }
  }
  const Decimal quotient =
      decimal().divided_to_scale(other.decimal(), kDivisionScale, Rounding::HalfUp).stripped();
  return Number(quotient.scale() < 0 ? quotient.with_scale(0, Rounding::Down) : quotient);
}

Number Number::whole() const {
  if (!large_) return Number(floor_divide(digits_, kPowersOfTen[scale_]));
  static const Decimal slack("5e-39");
  const Decimal rounded = (sign() > 0 ? *large_ + slack : *large_).with_scale(0, Rounding::Floor);
  const std::optional<int64_t> small = rounded.to_integer();
  return small ? Number(*small) : Number(rounded);
}

Number Number::tuned() const {
  if (scale() <= kResultScale ||
      large_->with_scale(kResultScale, Rounding::Down).compare(*large_) == 0)
    return *this;
  static const Decimal slack("5e-35");
  const Decimal rounded = (sign() < 0 ? *large_ - slack : *large_ + slack)
                              .with_scale(kResultScale, Rounding::Floor)
                              .stripped();
  return Number(rounded.scale() < 0 ? rounded.with_scale(0, Rounding::Down) : rounded);
}

}  // namespace decant::expr::formula
