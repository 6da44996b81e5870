#include "values/number_pattern.h"

#include "base/diagnostic.h"

namespace decant {

/// Reads a mask: a prefix, digits and a suffix, and after a semicolon the same for negatives.
class NumberPattern::Compiler {
 public:
  Compiler(std::string_view mask, NumberPattern& pattern)
      : mask_(mask), rest_(mask), pattern_(pattern) {}

  void run() {
    read_positive();
    const bool has_negative = take(";") && !rest_.empty();
    if (has_negative) read_negative();
    if (!has_negative || pattern_.negative_ == pattern_.positive_) {
      pattern_.negative_ = {"-" + pattern_.positive_.prefix, pattern_.positive_.suffix};
    }
  }

 private:
  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool at_digits() const { return rest_.substr(0, 1).find_first_of("#0,.") == 0; }

  Error refusal(std::string_view why) const {
    return Error("bad_pattern", "{} is not a number format: {}", quoted_value(mask_), why)
        .help("write it like #,##0.00, with plain text in single quotes");
  }

  void read_positive() {
    read_affix(pattern_.positive_.prefix);
    if (rest_.starts_with(';')) throw refusal("it has no digits before the semicolon");
    // Java lets digits go on after a part of the suffix, so "00-00" has four digits. It then loses
    // the minus sign, which we do not.
    while (at_digits()) {
      const size_t before = rest_.size();
      read_digits();
      digits_length_ += before - rest_.size();
      read_affix(pattern_.positive_.suffix);
    }
    pattern_.shift_ = shift_;
    settle_digits();
  }

  /// Java 8 passes over as many characters as the positive part has digits, whatever they are.
  void read_negative() {
    shift_ = 0;
    read_affix(pattern_.negative_.prefix);
    if (rest_.starts_with(';')) throw refusal("it has more than two parts");
    rest_.remove_prefix(std::min(rest_.size(), digits_length_));
    read_affix(pattern_.negative_.suffix);
    if (rest_.starts_with(';')) throw refusal("it has more than two parts");
  }

  void read_affix(std::string& affix) {
    bool quoted = false;
    while (!rest_.empty() && (quoted || !(at_digits() || rest_.starts_with(';')))) {
      if (take("''")) {
        affix += '\'';
      } else if (take("'")) {
        quoted = !quoted;
      } else if (!quoted && take("¤")) {
        affix += take("¤") ? pattern_.symbols_.currency_code : pattern_.symbols_.currency;
        pattern_.symbols_.decimal = pattern_.symbols_.money_decimal;
      } else {
        if (!quoted && (rest_.starts_with('%') || rest_.starts_with("‰"))) {
          if (shift_ != 0) throw refusal("it has more than one percent or per mille sign");
          shift_ = rest_.starts_with('%') ? 2 : 3;
        }
        affix += rest_.front();
        rest_.remove_prefix(1);
      }
    }
    if (quoted) throw refusal("a quote is not closed");
  }

  void read_digits() {
    for (; at_digits(); rest_.remove_prefix(1)) {
      const char symbol = rest_.front();
      if (symbol == ',') {
        group_ = 0;
      } else if (symbol == '.') {
        if (point_ >= 0) throw refusal("it has two decimal points");
        point_ = leading_ + zeros_ + trailing_;
      } else {
        if (symbol == '0' && trailing_ > 0) throw refusal("a # stands between two zeros");
        int& optional_digits = zeros_ > 0 ? trailing_ : leading_;
        ++(symbol == '0' ? zeros_ : optional_digits);
        if (group_ >= 0 && point_ < 0) ++group_;
      }
    }
    if (!take("E")) return;
    if (pattern_.exponent_digits_ > 0) throw refusal("it has two exponents");
    while (take("0")) ++pattern_.exponent_digits_;
    if (leading_ + zeros_ == 0 || pattern_.exponent_digits_ == 0) {
      throw refusal("an E needs digits before it and a 0 after it");
    }
  }

  void settle_digits() {
    // "#.##" means "0.##", and ".##" means ".0#".
    if (zeros_ == 0 && leading_ > 0 && point_ >= 0) {
      const int zero_place = std::max(point_, 1);
      trailing_ = leading_ - zero_place;
      leading_ = zero_place - 1;
      zeros_ = 1;
    }
    const int total = leading_ + zeros_ + trailing_;
    const int whole = point_ >= 0 ? point_ : total;
    if (whole < leading_ || whole > leading_ + zeros_) {
      throw refusal("zeros belong next to the decimal point, and # outside them");
    }
    if (group_ == 0) throw refusal("no digit follows a comma");
    pattern_.min_whole_ = whole - leading_;
    pattern_.max_whole_ = whole;
    pattern_.min_fraction_ = leading_ + zeros_ - whole;
    pattern_.max_fraction_ = total - whole;
    pattern_.group_size_ = std::max(group_, 0);
    pattern_.always_point_ = point_ == 0 || point_ == total;
  }

  std::string_view mask_;
  std::string_view rest_;
  NumberPattern& pattern_;
  int leading_ = 0;  ///< The # before the zeros.
  int zeros_ = 0;
  int trailing_ = 0;
  int point_ = -1;  ///< Digits before the point.
  int group_ = -1;  ///< Digits since the last comma.
  int shift_ = 0;
  size_t digits_length_ = 0;
};

NumberPattern::NumberPattern(std::string_view mask, NumberSymbols symbols)
    : symbols_(std::move(symbols)) {
  Compiler(mask, *this).run();
  plain_affixes_ =
      positive_ == Affixes{} && negative_ == Affixes{"-", ""} && symbols_.decimal.size() == 1;
}

}  // namespace decant
