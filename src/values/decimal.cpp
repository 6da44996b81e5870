#include "values/decimal.h"

#include <mpdecimal.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/diagnostic.h"
#include "values/digits.h"

namespace decant {
namespace {

constexpr int kDecimal128Digits = 34;

/// A number with room for 76 digits in the same allocation.
struct Block {
  Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { mpd_del(&number); }

  mpd_uint_t words[4] = {};
  mpd_t number{MPD_STATIC | MPD_STATIC_DATA, 0, 1, 1, 4, words};
};

std::shared_ptr<mpd_t> make_number() {
  const auto block = std::make_shared<Block>();
  return {block, &block->number};
}

/// Rounds nothing.
mpd_context_t exact_context() {
  mpd_context_t context;
  mpd_maxcontext(&context);
  return context;
}

int mode_of(Rounding rounding, bool negative) {
  constexpr std::array kModes = {MPD_ROUND_UP,       MPD_ROUND_DOWN,    MPD_ROUND_CEILING,
                                 MPD_ROUND_FLOOR,    MPD_ROUND_HALF_UP, MPD_ROUND_HALF_DOWN,
                                 MPD_ROUND_HALF_EVEN};
  if (rounding == Rounding::HalfCeiling) return negative ? MPD_ROUND_HALF_DOWN : MPD_ROUND_HALF_UP;
  return kModes[static_cast<size_t>(rounding)];
}

bool is_within_limit(const mpd_t& number) {
  if (mpd_isspecial(&number)) return false;
  return std::max(number.digits + number.exp, int64_t{0}) + std::max(-number.exp, int64_t{0}) <=
         kMostDecimalDigits;
}

Error too_long() {
  return {"number_too_long", "a BigNumber cannot have more than {} digits",
          with_commas(kMostDecimalDigits)};
}

void require_divisor(const Decimal& divisor) {
  if (divisor.sign() == 0) throw Error("division_by_zero", "division by zero");
}

using Operation = void (*)(mpd_t*, const mpd_t*, const mpd_t*, const mpd_context_t*, uint32_t*);

std::shared_ptr<mpd_t> exactly(Operation operation, const mpd_t& left, const mpd_t& right) {
  auto result = make_number();
  const mpd_context_t context = exact_context();
  uint32_t status = 0;
  operation(result.get(), &left, &right, &context, &status);
  return result;
}

/// Finite numbers rank 0.
int special_rank(std::string_view text) {
  if (is_finite_decimal(text)) return 0;
  if (text == "NaN") return 2;
  return text.starts_with('-') ? -1 : 1;
}

}  // namespace

Decimal::Decimal(Storage value) : value_(std::move(value)) {
  if (!is_within_limit(*value_)) throw too_long();
  if (mpd_iszero(value_.get())) mpd_set_positive(value_.get());
}

Decimal::Decimal(int64_t value) : value_(make_number()) {
  const mpd_context_t context = exact_context();
  uint32_t status = 0;
  mpd_qset_i64(value_.get(), value, &context, &status);
}

Decimal::Decimal(std::string_view text) {
  auto parsed = parse(text);
  if (!parsed) {
    throw Error("bad_value", "cannot calculate with the BigNumber {}", quoted_value(text))
        .help("filter such rows out first, or convert the field to a Number");
  }
  value_ = std::move(parsed->value_);
}

std::optional<Decimal> Decimal::parse(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  auto number = make_number();
  const mpd_context_t context = exact_context();
  uint32_t status = 0;
  mpd_qset_string(number.get(), std::string(text).c_str(), &context, &status);
  if (status != 0 || !is_within_limit(*number)) return std::nullopt;
  return Decimal(std::move(number));
}

Decimal Decimal::of_number(double value) { return Decimal(java_text(value)); }

Decimal Decimal::exactly_of(double value) {
  if (!std::isfinite(value)) return of_number(value);
  constexpr int kFractionBits = 52;
  const int places = value == 0 ? 0 : std::max(kFractionBits - std::ilogb(value), 0);
  const Decimal exact = Decimal(message("{:.{}f}", value, places)).stripped();
  return exact.scale() < 0 ? exact.with_scale(0, Rounding::Down) : exact;
}

std::string Decimal::scientific_text() const {
  const std::unique_ptr<char, void (*)(void*)> text(mpd_to_sci(value_.get(), 1), mpd_free);
  if (!text) throw std::bad_alloc();
  return text.get();
}

std::string Decimal::text() const {
  mpd_t coefficient = *value_;
  coefficient.exp = 0;
  mpd_set_positive(&coefficient);
  const std::unique_ptr<char, void (*)(void*)> digits(mpd_to_sci(&coefficient, 0), mpd_free);
  if (!digits) throw std::bad_alloc();
  std::string text = digits.get();
  if (scale() > 0) {
    const auto places = static_cast<size_t>(scale());
    if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
    text.insert(text.size() - places, 1, '.');
  } else if (sign() != 0) {
    text.append(-scale(), '0');
  }
  return sign() < 0 ? "-" + text : text;
}

double Decimal::to_number() const { return decimal_to_number(text()); }

std::optional<int64_t> Decimal::to_integer() const {
  uint32_t status = 0;
  const int64_t value = mpd_qget_i64(with_scale(0, Rounding::Down).value_.get(), &status);
  if (status != 0) return std::nullopt;
  return value;
}

int Decimal::sign() const { return mpd_iszero(value_.get()) ? 0 : mpd_arith_sign(value_.get()); }
int64_t Decimal::scale() const { return -value_->exp; }
int64_t Decimal::precision() const { return value_->digits; }

int Decimal::compare(const Decimal& other) const {
  uint32_t status = 0;
  return mpd_qcmp(value_.get(), other.value_.get(), &status);
}

Decimal Decimal::operator+(const Decimal& other) const {
  return Decimal(exactly(mpd_qadd, *value_, *other.value_));
}

Decimal Decimal::operator-(const Decimal& other) const {
  return Decimal(exactly(mpd_qsub, *value_, *other.value_));
}

Decimal Decimal::operator*(const Decimal& other) const {
  return Decimal(exactly(mpd_qmul, *value_, *other.value_));
}

Decimal Decimal::abs() const { return sign() < 0 ? Decimal() - *this : *this; }

Decimal Decimal::with_scale(int64_t scale, Rounding rounding) const {
  if (scale > kMostDecimalDigits || scale < -kMostDecimalDigits) throw too_long();
  auto result = make_number();
  mpd_context_t context = exact_context();
  context.round = mode_of(rounding, sign() < 0);
  uint32_t status = 0;
  mpd_qrescale(result.get(), value_.get(), -scale, &context, &status);
  return Decimal(std::move(result));
}

Decimal Decimal::stripped() const {
  auto result = make_number();
  const mpd_context_t context = exact_context();
  uint32_t status = 0;
  mpd_qreduce(result.get(), value_.get(), &context, &status);
  return Decimal(std::move(result));
}

Decimal Decimal::shifted(int64_t places) const {
  auto result = make_number();
  uint32_t status = 0;
  mpd_qcopy(result.get(), value_.get(), &status);
  result->exp += places;
  return Decimal(std::move(result));
}

Decimal Decimal::divided_to_scale(const Decimal& divisor, int64_t scale, Rounding rounding) const {
  require_divisor(divisor);
  const int64_t whole_digits = mpd_adjexp(value_.get()) - mpd_adjexp(divisor.value_.get()) + 1;
  if (whole_digits + scale > kMostDecimalDigits) throw too_long();
  // A further digit, rounded in this way, keeps all that the second rounding needs.
  mpd_context_t context = exact_context();
  context.prec = std::max<int64_t>(whole_digits + scale, 0) + 1;
  context.round = MPD_ROUND_05UP;
  auto result = make_number();
  uint32_t status = 0;
  mpd_qdiv(result.get(), value_.get(), divisor.value_.get(), &context, &status);
  return Decimal(std::move(result)).with_scale(scale, rounding);
}

Decimal Decimal::whole_without_scale() const {
  return scale() != 0 && mpd_isinteger(value_.get()) ? with_scale(0, Rounding::Down) : *this;
}

Decimal Decimal::times(const Decimal& other) const { return (*this * other).whole_without_scale(); }

Decimal Decimal::divided_by(const Decimal& divisor, int precision, Rounding rounding) const {
  require_divisor(divisor);
  if (precision > kMostDecimalDigits) throw too_long();
  auto result = make_number();
  const auto divide = [&](int64_t digits, Rounding mode) {
    mpd_context_t context = exact_context();
    context.prec = digits;
    context.round = mode_of(mode, sign() != divisor.sign());
    uint32_t status = 0;
    mpd_qdiv(result.get(), value_.get(), divisor.value_.get(), &context, &status);
    return (status & MPD_Inexact) == 0;
  };
  // A quotient that ends gains a digit at most for each factor 2 of the divisor.
  const int64_t longest_exact = value_->digits + 4 * divisor.value_->digits;
  if (precision > 0) {
    divide(precision, rounding);
  } else if (!divide(longest_exact, Rounding::HalfEven)) {
    divide(kDecimal128Digits, Rounding::HalfEven);
  }
  return Decimal(std::move(result)).whole_without_scale();
}

Decimal Decimal::remainder(const Decimal& divisor) const {
  require_divisor(divisor);
  return Decimal(exactly(mpd_qrem, *value_, *divisor.value_)).whole_without_scale();
}

bool is_finite_decimal(std::string_view text) { return text.empty() || is_digit(text.back()); }

bool is_plain_decimal(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  if (text.empty() || text.size() > kMostDecimalDigits) return false;
  size_t point = text.size();
  bool zero = true;
  for (size_t i = 0; i < text.size(); ++i) {
    if (is_digit(text[i])) {
      zero = zero && text[i] == '0';
    } else if (text[i] == '.' && point == text.size() && i > 0 && i + 1 < text.size()) {
      point = i;
    } else {
      return false;
    }
  }
  return (text[0] != '0' || point == 1) && !(negative && zero);
}

double decimal_to_number(std::string_view text) {
  if (const auto quick = read_short_number(text, '.')) return *quick;
  double value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec == std::errc::result_out_of_range) {
    const DecimalParts parts(text);
    return std::copysign(parts.whole.empty() ? 0.0 : HUGE_VAL, parts.sign);
  }
  return value;
}

DecimalParts::DecimalParts(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  while (text.starts_with('0')) text.remove_prefix(1);
  whole = text.substr(0, text.find('.'));
  if (whole.size() < text.size()) fraction = text.substr(whole.size() + 1);
  while (fraction.ends_with('0')) fraction.remove_suffix(1);
  if (!whole.empty() || !fraction.empty()) sign = negative ? -1 : 1;
}

int compare_decimals(std::string_view left, std::string_view right) {
  if (!is_finite_decimal(left) || !is_finite_decimal(right)) {
    return special_rank(left) - special_rank(right);
  }
  const DecimalParts one(left);
  const DecimalParts two(right);
  if (one.sign != two.sign) return one.sign - two.sign;
  if (one.whole.size() != two.whole.size()) {
    return one.whole.size() < two.whole.size() ? -one.sign : one.sign;
  }
  const int order = one.whole.compare(two.whole);
  return one.sign * (order != 0 ? order : one.fraction.compare(two.fraction));
}

}  // namespace decant
