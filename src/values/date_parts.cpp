#include "values/date_parts.h"

#include <algorithm>

namespace decant {
namespace {

int64_t modulo(int64_t value, int64_t divisor) {
  return value - floor_divide(value, divisor) * divisor;
}

int64_t on_or_after(int64_t day, int64_t weekday) {
  return day + modulo(weekday - day_of_week(day), 7);
}

}  // namespace

int DateParts::order_of_pair(Part one, Part two) const {
  return order_[one] > 0 && order_[two] > 0 ? std::max(order_[one], order_[two]) : 0;
}

int64_t DateParts::day(const WeekRules& weeks) const {
  const int64_t weekday = get(Weekday, weeks.first_day);
  const auto in_week = [&](int64_t first, int64_t week) {
    return on_or_after(weeks.first_week_start(first), weekday) + 7 * (week - 1);
  };
  if (has_week_date()) return in_week(days_from_civil({get(WeekYear), 1, 1}), get(WeekOfYear, 1));

  const int64_t year = get(Era, 1) == 0 ? 1 - get(Year, 1970) : get(Year, 1970);
  const int64_t months = get(Month, 1) - 1;
  const CivilDate month{year + floor_divide(months, 12), static_cast<int>(modulo(months, 12)) + 1};
  const int64_t first = days_from_civil(month);

  int by_month_week = order_of_pair(WeekOfMonth, Weekday);
  int by_nth_weekday = order_of_pair(WeekdayInMonth, Weekday);
  int by_year_week = order_of_pair(WeekOfYear, Weekday);
  int latest =
      std::max({order_[Day], order_[DayOfYear], by_month_week, by_nth_weekday, by_year_week});
  if (latest == 0) {
    by_month_week = order_[WeekOfMonth];
    by_nth_weekday = std::max(order_[WeekdayInMonth], order_[Weekday]);
    by_year_week = order_[WeekOfYear];
    latest = std::max({by_month_week, by_nth_weekday, by_year_week});
  }
  if (latest == order_[Day]) return first + get(Day, 1) - 1;
  const int64_t new_year = days_from_civil({year, 1, 1});
  if (latest == order_[DayOfYear]) return new_year + get(DayOfYear) - 1;
  const int month_week = latest == by_month_week ? order_[WeekOfMonth] : -1;
  const int nth_weekday = latest == by_nth_weekday ? order_[WeekdayInMonth] : -1;
  if (std::max(month_week, nth_weekday) < order_[WeekOfYear]) {
    return in_week(new_year, get(WeekOfYear));
  }
  if (month_week >= nth_weekday) return in_week(first, get(WeekOfMonth));
  const int64_t nth = get(WeekdayInMonth, 1);
  if (nth >= 0) return on_or_after(first + 7 * (nth - 1), weekday);
  return on_or_after(first + days_in_month(month.year, month.month) + 7 * nth, weekday);
}

int64_t DateParts::hour() const {
  if (order_[HourOfDay] > order_of_pair(HourOfHalf, Half)) return get(HourOfDay);
  return get(HourOfHalf) + 12 * get(Half);
}

int64_t DateParts::local_millis(const WeekRules& weeks) const {
  const int64_t minutes = (day(weeks) * 24 + hour()) * 60 + get(Minute);
  return (minutes * 60 + get(Second)) * 1000 + get(Millisecond);
}

bool DateParts::agree_with(int64_t local_millis, const WeekRules& weeks) const {
  const int64_t days = floor_divide(local_millis, kSecondsPerDay * 1000);
  const int64_t time = local_millis - days * kSecondsPerDay * 1000;
  const int64_t hours = time / 3'600'000;
  const auto is = [&](Part part, int64_t shown) { return get(part, shown) == shown; };
  if (!is(Half, hours / 12) || !is(HourOfDay, hours) || !is(HourOfHalf, hours % 12) ||
      !is(Minute, time / 60'000 % 60) || !is(Second, time / 1000 % 60) ||
      !is(Millisecond, time % 1000) || !is(Weekday, day_of_week(days))) {
    return false;
  }
  if (order_[WeekOfYear] > 0 && !is(WeekOfYear, weeks.week_of(days).number)) return false;
  const CivilDate date = civil_from_days(days);
  const int64_t month_weeks_start = weeks.first_week_start(days - date.day + 1);
  // A week date replaces the year, month and day, so YYYY-MM-dd reads as the start of week 1.
  const bool same_day = is(Year, date.year > 0 ? date.year : 1 - date.year) &&
                        is(Month, date.month) && is(Day, date.day);
  return (same_day || has_week_date()) && is(Era, date.year > 0 ? 1 : 0) &&
         is(DayOfYear, days - days_from_civil({date.year, 1, 1}) + 1) &&
         is(WeekOfMonth, floor_divide(days - month_weeks_start, 7) + 1) &&
         is(WeekdayInMonth, (date.day - 1) / 7 + 1);
}

}  // namespace decant
