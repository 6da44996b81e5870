#include "values/calendar.h"

#include <ctime>

#include "values/iso_8601.h"

namespace decant {
namespace {

// The calendar repeats every 400 years. Years are counted from March here, which puts the leap day
// last and makes the months' lengths a linear pattern.
constexpr int64_t kDaysPerCycle = 146'097;
constexpr int64_t kDaysBefore1970 = 719'468;

}  // namespace

int64_t days_from_civil(CivilDate date) {
  const int64_t year = date.year - (date.month <= 2 ? 1 : 0);
  const int64_t cycle = floor_divide(year, 400);
  const auto years = static_cast<unsigned>(year - cycle * 400);
  const unsigned months = date.month > 2 ? date.month - 3 : date.month + 9;
  const int64_t month_start = years * 365 + years / 4 - years / 100 + (153 * months + 2) / 5;
  return cycle * kDaysPerCycle + month_start + date.day - 1 - kDaysBefore1970;
}

/// Neri and Schneider's way, whose chain of divisions is short. Years begin in March here.
CivilDate civil_from_days(int64_t days) {
  const int64_t cycle = floor_divide(days + kDaysBefore1970, kDaysPerCycle);
  const auto quarters =
      static_cast<unsigned>(days + kDaysBefore1970 - cycle * kDaysPerCycle) * 4 + 3;
  const unsigned centuries = quarters / 146'097;
  const uint64_t years = uint64_t{2'939'745} * (quarters % 146'097 | 3);
  const unsigned in_year = static_cast<uint32_t>(years) / 2'939'745 / 4;
  const unsigned months = 2141 * in_year + 197'913;
  const int next_year = in_year >= 306 ? 1 : 0;
  return {cycle * 400 + centuries * int64_t{100} + static_cast<int64_t>(years >> 32) + next_year,
          static_cast<int>(months >> 16) - 12 * next_year,
          static_cast<int>((months & 0xFFFF) / 2141) + 1};
}

int days_in_month(int64_t year, int month) {
  if (month == 2) return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
  return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

int day_of_week(int64_t days) {
  const int64_t since_a_sunday = days + 4;
  return static_cast<int>(since_a_sunday - floor_divide(since_a_sunday, 7) * 7) + 1;
}

int64_t WeekRules::first_week_start(int64_t first) const {
  const int days_before = (day_of_week(first) - first_day + 7) % 7;
  return first - days_before + (7 - days_before >= minimal_days ? 0 : 7);
}

WeekRules::Week WeekRules::week_of(int64_t days) const {
  for (int64_t year = civil_from_days(days).year + 1;; --year) {
    const int64_t start = first_week_start(days_from_civil({year, 1, 1}));
    if (start <= days) return {year, static_cast<int>((days - start) / 7) + 1};
  }
}

Timestamp now() {
  timespec time{};
  clock_gettime(CLOCK_REALTIME, &time);
  return {time.tv_sec, time.tv_nsec};
}

std::string to_iso_8601(Timestamp instant) {
  Bytes text;
  print_iso_8601(instant, Zone(), IsoStyle::WithOffset, text);
  return std::string(text.view());
}

}  // namespace decant
