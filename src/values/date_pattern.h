#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "values/calendar.h"
#include "values/locale_symbols.h"

namespace decant {

struct DateSettings {
  Zone zone;
  std::string locale = "en_US";
  /// Reads 32 January as 1 February.
  bool lenient = false;
  /// Refuses text after the date, which Java ignores.
  bool whole_text = false;
  /// Four or more S are a fraction of a second, as in Kettle's Timestamp masks.
  bool fractions = false;
};

/// Java's SimpleDateFormat. Any thread may use it.
class DatePattern {
 public:
  /// Throws "bad_pattern" for a mask that Java refuses.
  explicit DatePattern(std::string_view mask, DateSettings settings = {});

  void print(Timestamp instant, Bytes& out) const;
  std::string print(Timestamp instant) const;
  std::optional<Timestamp> parse(std::string_view text) const;

 private:
  class Parser;

  /// A run of one letter, or with no letter some plain text.
  struct Item {
    char letter = 0;
    int count = 0;
    std::string text;
  };
  /// Stands for S where that is a fraction.
  static constexpr char kFraction = 'f';

  /// Where a field's digits are in a text of fixed shape.
  struct Slot {
    int part = 0;  ///< An index into kFixedLetters.
    int start = 0;
    int width = 0;
  };
  static constexpr std::string_view kFixedLetters = "yMdHmsSf";

  void read_mask(std::string_view mask);
  void find_fixed_shape();
  void print_item(const Item& item, Timestamp instant, int64_t local, Bytes& out) const;
  void print_zone(const Item& item, int64_t seconds, Bytes& out) const;
  std::optional<Timestamp> parse_fixed(std::string_view text) const;

  DateSettings settings_;
  const DateSymbols* symbols_;
  std::vector<Item> items_;
  bool month_alone_ = false;
  /// Masks such as yyyy-MM-dd have all at fixed places: the text with zeros for its digits.
  std::string shape_;
  std::vector<Slot> slots_;
  std::vector<int> plain_places_;
};

}  // namespace decant
