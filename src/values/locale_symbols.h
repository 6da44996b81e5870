#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "values/calendar.h"

namespace decant {

// A locale is named as in Java, such as "de_DE". All but "en_US" come from ICU, once.

struct NumberSymbols {
  std::string decimal = ".";
  std::string grouping = ",";
  /// Stands for `decimal` in a pattern with a currency sign.
  std::string money_decimal = ".";
  std::string currency = "$";
  std::string currency_code = "USD";

  static const NumberSymbols& of(std::string_view locale);
};

struct DateSymbols {
  using Names = std::vector<std::string>;

  Names months;
  Names short_months;
  /// As they are written without a day, which differs in Slavic languages.
  Names lone_months;
  Names lone_short_months;
  Names weekdays;  ///< From Sunday.
  Names short_weekdays;
  Names halves;  ///< AM and PM.
  Names eras;    ///< BC and AD.
  WeekRules weeks;

  static const DateSymbols& of(std::string_view locale);
};

/// "CEST", or in full "Central European Summer Time". Empty where the zone has no such name.
std::string zone_display_name(const Zone& zone, int64_t seconds, bool in_full,
                              std::string_view locale);

struct NamedZone {
  Zone zone;
  bool daylight = false;
  size_t length = 0;  ///< Of the name, in bytes.
};
/// The zone whose short or full name the text starts with.
std::optional<NamedZone> find_zone_name(std::string_view text, std::string_view locale);

}  // namespace decant
