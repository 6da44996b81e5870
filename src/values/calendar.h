#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "values/value.h"

namespace decant {

constexpr int64_t kSecondsPerDay = 86'400;

/// A day of the Gregorian calendar, which here extends back before 1582. Year 0 is 1 BC.
struct CivilDate {
  int64_t year = 1970;
  int month = 1;
  int day = 1;
};

constexpr int64_t floor_divide(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// Days since 1970-01-01, and back.
int64_t days_from_civil(CivilDate date);
CivilDate civil_from_days(int64_t days);
int days_in_month(int64_t year, int month);
/// As Java counts: 1 is Sunday and 7 is Saturday.
int day_of_week(int64_t days);

/// How a country numbers its weeks. The defaults are those of the United States.
struct WeekRules {
  int first_day = 1;     ///< As `day_of_week` counts.
  int minimal_days = 1;  ///< That the first week of a year or month has within it.

  struct Week {
    int64_t year = 0;
    int number = 0;
  };
  /// The day on which week 1 begins, for a year or month that begins on day `first`.
  int64_t first_week_start(int64_t first) const;
  Week week_of(int64_t days) const;
};
constexpr WeekRules kIsoWeeks{2, 4};

/// A time zone. "Local" seconds count from 1970-01-01 00:00 on its clocks. Any thread may use it.
class Zone {
 public:
  /// UTC.
  Zone();
  /// Takes the names that Java does: "Europe/Berlin", "GMT+8", "EST". Throws for an unknown one.
  explicit Zone(std::string_view name);

  /// From TZ, else the system's setting.
  static std::string system_name();

  const std::string& name() const;
  /// Seconds that its clocks are ahead of UTC at an instant.
  int offset_at(int64_t seconds) const;
  int64_t to_local(int64_t seconds) const { return seconds + offset_at(seconds); }
  /// As in Java: a time that the clocks skip moves forward, and one they show twice is the later.
  int64_t from_local(int64_t local_seconds) const;
  /// The part of `offset_at` that is daylight saving.
  int saving_at(int64_t seconds) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

/// The present instant.
Timestamp now();

/// "2015-10-22T01:02:03.12Z": UTC, without trailing zeros in the fraction.
std::string to_iso_8601(Timestamp instant);

}  // namespace decant
