#include "values/locale_symbols.h"

#include <unicode/calendar.h>
#include <unicode/dcfmtsym.h>
#include <unicode/dtfmtsym.h>
#include <unicode/tzfmt.h>
#include <unicode/tznames.h>

#include <span>

#include "base/diagnostic.h"
#include "values/memo.h"
#include "values/unicode.h"

namespace decant {
namespace {

bool is_built_in(std::string_view locale) {
  return locale.empty() || locale == "en_US" || locale == "en";
}

icu::Locale icu_locale(std::string_view name) {
  return {name.empty() ? "en_US" : std::string(name).c_str()};
}

void require_loaded(UErrorCode status, std::string_view locale) {
  if (U_SUCCESS(status)) return;
  throw Error("unknown_locale", "cannot load the locale {}: {}", quoted_value(locale),
              u_errorName(status));
}

NumberSymbols load_number_symbols(std::string_view locale) {
  if (is_built_in(locale)) return {};
  using Icu = icu::DecimalFormatSymbols;
  UErrorCode status = U_ZERO_ERROR;
  const Icu source(icu_locale(locale), status);
  require_loaded(status, locale);
  const auto symbol = [&](Icu::ENumberFormatSymbol which) {
    return to_utf8(source.getSymbol(which));
  };
  // Java 8 predates the narrow no-break space and the curly Swiss apostrophe.
  std::string grouping = symbol(Icu::kGroupingSeparatorSymbol);
  if (grouping == "\u202F") grouping = "\u00A0";
  if (grouping == "\u2019") grouping = "'";
  return {symbol(Icu::kDecimalSeparatorSymbol), grouping, symbol(Icu::kMonetarySeparatorSymbol),
          symbol(Icu::kCurrencySymbol), symbol(Icu::kIntlCurrencySymbol)};
}

DateSymbols english_date_symbols() {
  DateSymbols symbols;
  symbols.months = split(
      "January February March April May June July August September October November December", " ");
  symbols.weekdays = split("Sunday Monday Tuesday Wednesday Thursday Friday Saturday", " ");
  for (const std::string& name : symbols.months) symbols.short_months.push_back(name.substr(0, 3));
  for (const std::string& name : symbols.weekdays) {
    symbols.short_weekdays.push_back(name.substr(0, 3));
  }
  symbols.lone_months = symbols.months;
  symbols.lone_short_months = symbols.short_months;
  symbols.halves = {"AM", "PM"};
  symbols.eras = {"BC", "AD"};
  return symbols;
}

void load_names(const icu::Locale& locale, DateSymbols& symbols, UErrorCode& status) {
  using Icu = icu::DateFormatSymbols;
  const Icu source(locale, status);
  int32_t count = 0;
  const auto names = [&](const icu::UnicodeString* list) {
    DateSymbols::Names result;
    for (const icu::UnicodeString& name : std::span(list, count)) {
      if (!name.isEmpty()) result.push_back(to_utf8(name));
    }
    return result;
  };
  symbols.months = names(source.getMonths(count));
  symbols.short_months = names(source.getShortMonths(count));
  symbols.lone_months = names(source.getMonths(count, Icu::STANDALONE, Icu::WIDE));
  symbols.lone_short_months = names(source.getMonths(count, Icu::STANDALONE, Icu::ABBREVIATED));
  symbols.weekdays = names(source.getWeekdays(count));
  symbols.short_weekdays = names(source.getShortWeekdays(count));
  symbols.eras = names(source.getEras(count));
  const std::string_view language = locale.getLanguage();
  if (language == "zh" || language == "ja" || language == "ko") {
    symbols.halves = names(source.getAmPmStrings(count));
  }
  // Java 8 abbreviates these languages to three letters, without a full stop.
  if (language == "de" || language == "es" || language == "pt" || language == "nl") {
    for (auto* list : {&symbols.short_months, &symbols.short_weekdays}) {
      for (std::string& name : *list) {
        if (name.ends_with('.')) name.pop_back();
        name = to_utf8(to_utf16(name).substr(0, 3));
      }
    }
    symbols.lone_short_months = symbols.short_months;
  }
}

DateSymbols load_date_symbols(std::string_view name) {
  DateSymbols symbols = english_date_symbols();
  if (is_built_in(name)) return symbols;
  const icu::Locale locale = icu_locale(name);
  UErrorCode status = U_ZERO_ERROR;
  if (std::string_view(locale.getLanguage()) != "en") load_names(locale, symbols, status);
  const std::unique_ptr<icu::Calendar> calendar(icu::Calendar::createInstance(locale, status));
  require_loaded(status, name);
  symbols.weeks = {calendar->getFirstDayOfWeek(status), calendar->getMinimalDaysInFirstWeek()};
  return symbols;
}

struct ZoneNames {
  std::unique_ptr<icu::TimeZoneFormat> format;
  std::unique_ptr<icu::TimeZoneNames> abbreviations;
};

const ZoneNames& zone_names(std::string_view locale) {
  static Memo<ZoneNames> known;
  return known.get(locale, [&] {
    UErrorCode status = U_ZERO_ERROR;
    ZoneNames names;
    names.format.reset(icu::TimeZoneFormat::createInstance(icu_locale(locale), status));
    names.abbreviations.reset(icu::TimeZoneNames::createTZDBInstance(icu_locale(locale), status));
    require_loaded(status, locale);
    return names;
  });
}

}  // namespace

const NumberSymbols& NumberSymbols::of(std::string_view locale) {
  static Memo<NumberSymbols> known;
  return known.get(locale, [&] { return load_number_symbols(locale); });
}

const DateSymbols& DateSymbols::of(std::string_view locale) {
  static Memo<DateSymbols> known;
  return known.get(locale, [&] { return load_date_symbols(locale); });
}

std::string zone_display_name(const Zone& zone, int64_t seconds, bool in_full,
                              std::string_view locale) {
  if (zone.name() == "UTC" || zone.name() == "Etc/UTC") {
    return in_full ? "Coordinated Universal Time" : "UTC";
  }
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString id;
  icu::TimeZone::getCanonicalID(icu::UnicodeString::fromUTF8(zone.name()), id, status);
  const bool daylight = zone.saving_at(seconds) != 0;
  const ZoneNames& names = zone_names(locale);
  // Java gives a zone's present name to its past as well.
  const double today = static_cast<double>(now().millis());
  icu::UnicodeString name;
  if (in_full) {
    const auto kind = daylight ? UTZNM_LONG_DAYLIGHT : UTZNM_LONG_STANDARD;
    names.format->getTimeZoneNames()->getDisplayName(id, kind, today, name);
  } else {
    const auto kind = daylight ? UTZNM_SHORT_DAYLIGHT : UTZNM_SHORT_STANDARD;
    names.abbreviations->getDisplayName(id, kind, today, name);
    if (daylight && id == u"Europe/London") return "BST";
  }
  return name.isBogus() ? "" : to_utf8(name);
}

std::optional<NamedZone> find_zone_name(std::string_view text, std::string_view locale) {
  constexpr size_t kLongestName = 100;
  if (text.starts_with("BST")) return NamedZone{Zone("Europe/London"), true, 3};
  const auto wide = icu::UnicodeString::fromUTF8(text.substr(0, kLongestName));
  icu::ParsePosition position(0);
  UTimeZoneFormatTimeType kind = UTZFMT_TIME_TYPE_UNKNOWN;
  const icu::TimeZoneFormat& format = *zone_names(locale).format;
  std::unique_ptr<icu::TimeZone> zone(
      format.parse(UTZFMT_STYLE_SPECIFIC_LONG, wide, position, UTZFMT_PARSE_OPTION_NONE, &kind));
  if (!zone) {
    position = icu::ParsePosition(0);
    zone.reset(format.parse(UTZFMT_STYLE_SPECIFIC_SHORT, wide, position,
                            UTZFMT_PARSE_OPTION_TZ_DATABASE_ABBREVIATIONS, &kind));
  }
  if (!zone) return std::nullopt;
  icu::UnicodeString id;
  return NamedZone{Zone(to_utf8(zone->getID(id))), kind == UTZFMT_TIME_TYPE_DAYLIGHT,
                   to_utf8(wide.tempSubString(0, position.getIndex())).size()};
}

}  // namespace decant
