#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "values/digits.h"
#include "values/locale_symbols.h"

namespace decant {

/// Java's DecimalFormat, which rounds halves to even. Any thread may use it.
class NumberPattern {
 public:
  /// Throws "bad_pattern" for a mask that Java refuses.
  explicit NumberPattern(std::string_view mask, NumberSymbols symbols = {});

  /// Java's `setMaximumFractionDigits`.
  void show_fraction_up_to(int digits) { max_fraction_ = std::max(digits, min_fraction_); }

  void print_integer(int64_t value, Bytes& out) const;
  void print_number(double value, Bytes& out) const;
  /// Takes a BigNumber column's text.
  void print_decimal(std::string_view text, Bytes& out) const;

  // Each gives nothing for text that does not fit the mask, or a number too large for its type.
  // With `lenient`, whatever follows the number is ignored.

  /// Drops a fraction.
  std::optional<int64_t> parse_integer(std::string_view text, bool lenient = false) const;
  std::optional<double> parse_number(std::string_view text, bool lenient = false) const;
  /// Gives a BigNumber column's text.
  std::optional<std::string> parse_decimal(std::string_view text, bool lenient = false) const;

  /// Whether it reads "-1.5" as everyone does.
  bool reads_plain_numbers() const { return plain_affixes_ && symbols_.decimal == "."; }

 private:
  class Compiler;
  struct Scanned;
  struct Affixes {
    std::string prefix;
    std::string suffix;
    bool operator==(const Affixes&) const = default;
  };

  /// How many of a number's digits are shown.
  int shown_digits(const Digits& digits) const;
  /// With no more than a minus sign, digits that are not padded in front, and a decimal mark.
  bool prints_plainly() const {
    return plain_affixes_ && min_whole_ <= 1 && group_size_ == 0 && exponent_digits_ == 0 &&
           !always_point_;
  }
  /// Plainly, a magnitude in units of the last of up to eight places.
  void print_scaled(uint64_t scaled, bool negative, Bytes& out) const;
  void print_exact(Digits digits, bool negative, Bytes& out) const;
  void print_digits(Digits digits, bool negative, Bytes& out) const;
  char* write_fixed(const Digits& digits, char* out) const;
  char* write_scientific(const Digits& digits, char* out) const;

  std::optional<Scanned> scan(std::string_view text, bool lenient) const;
  bool scan_digits(std::string_view& text, Scanned& number) const;
  double to_number(const Scanned& number) const;

  NumberSymbols symbols_;
  Affixes positive_;
  Affixes negative_;
  int min_whole_ = 0;
  int max_whole_ = 0;  ///< Matters only with an exponent.
  int min_fraction_ = 0;
  int max_fraction_ = 0;
  int exponent_digits_ = 0;  ///< 0 without an exponent.
  int group_size_ = 0;
  int shift_ = 0;  ///< Places that the point moves: 2 for percent, 3 for per mille.
  bool always_point_ = false;
  bool plain_affixes_ = false;  ///< A minus sign in front, and nothing else.
};

/// What Java 8 writes and reads for these.
constexpr std::string_view kJavaNaN = "\uFFFD";
constexpr std::string_view kJavaInfinity = "\u221E";

}  // namespace decant
