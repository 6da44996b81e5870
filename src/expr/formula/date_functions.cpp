#include "expr/formula/function.h"
#include "expr/recent.h"

namespace decant::expr::formula {
namespace {

using Kind = Item::Kind;

constexpr int64_t kFarthestYear = 1'000'000;

int64_t day_of(const Arguments& in, size_t index = 0) {
  return floor_divide(in.local_time(index).millis, kMillisPerDay);
}
CivilDate date_of(const Arguments& in) { return civil_from_days(day_of(in)); }
Item at_day(int64_t day, const Arguments& in) {
  return in.rules.time_at({day * kMillisPerDay}, Kind::Date);
}
int64_t day_of_year(int64_t day) { return day - days_from_civil({civil_from_days(day).year}) + 1; }

/// On the first of a month that is counted from the year 0.
CivilDate month_number(int64_t months) {
  const int64_t year = floor_divide(months, 12);
  return {year, static_cast<int>(months - year * 12) + 1};
}

Item date(const Arguments& in) {
  const CivilDate first = month_number(in.integer(0) * 12 + in.integer(1) - 1);
  if (std::abs(first.year) > kFarthestYear)
    throw Error("bad_value", "there is no year {}", first.year);
  return at_day(days_from_civil(first) + in.integer(2) - 1, in);
}

Item time(const Arguments& in) {
  return in.rules.time_at({((in.integer(0) * 60 + in.integer(1)) * 60 + in.integer(2)) * 1000},
                          Kind::Time);
}

template <Kind kKind>
Item as(const Arguments& in) {
  return in.rules.time_at(in.local_time(0), kKind);
}

template <int64_t kMillis, int64_t kCount>
Item clock_part(const Arguments& in) {
  return Item::of_integer((in.local_time(0).millis - day_of(in) * kMillisPerDay) / kMillis %
                          kCount);
}

Item present(const Arguments& /*in*/) {
  return Item::of_time(now().seconds * 1000, Kind::DateTime);
}
int64_t today(const Arguments& in) {
  return floor_divide(in.rules.local_time(present(in)).millis, kMillisPerDay);
}

int64_t variant(const Arguments& in, size_t index, int64_t last) {
  const int64_t number = in.integer(index, 1, 1);
  if (number > last)
    throw Error("bad_value", "the type is {}, and must be from 1 to {}", number, last);
  return number;
}

/// The weekend is Saturday and Sunday for type 1, and Friday and Saturday for type 2.
Item previous_weekday(const Arguments& in) {
  const int other_day_off = variant(in, 0, 2) == 1 ? 1 : 6;
  int64_t day = today(in) - 1;
  while (day_of_week(day) == 7 || day_of_week(day) == other_day_off) --day;
  return at_day(day, in);
}

Item weekday(const Arguments& in) {
  const int from_sunday = day_of_week(day_of(in));
  const int64_t type = variant(in, 1, 3);
  return Item::of_integer(type == 1 ? from_sunday : (from_sunday + 5) % 7 + (type == 2 ? 1 : 0));
}

Item month_end(const Arguments& in) {
  const CivilDate date = date_of(in);
  return at_day(day_of(in) + days_in_month(date.year, date.month) - date.day, in);
}

/// LibFormula adds the years between the two, even when it should take them away.
Item days(const Arguments& in) {
  const int64_t from = day_of(in, 0);
  const int64_t to = day_of(in, 1);
  if (!in.rules.kettle()) return Item::of_integer(to - from);
  const int64_t within = day_of_year(to) - day_of_year(from);
  return Item::of_integer(within + std::abs(to - from - within));
}

/// LibFormula adds one step at a time, so a day that a short month has cut back stays so.
int64_t whole_steps(CivilDate from, CivilDate to, int step) {
  constexpr int64_t kStepsToShortest = 48;
  const int64_t start = from.year * 12 + from.month - 1;
  const int64_t months = to.year * 12 + to.month - 1 - start;
  int day = from.day;
  for (int64_t i = 1; i <= std::min(months / step, kStepsToShortest); ++i) {
    const CivilDate reached = month_number(start + i * step);
    day = std::min(day, days_in_month(reached.year, reached.month));
  }
  return months / step - (months % step == 0 && day > to.day ? 1 : 0);
}

/// The days since the last whole month ended. LibFormula borrows the days of the wrong month.
int64_t days_past_months(CivilDate from, CivilDate to, bool kettle) {
  const int length = days_in_month(to.year, to.month);
  if (kettle) return to.day - from.day + (to.day < from.day ? length : 0);
  if (const int day = std::min(from.day, length); day <= to.day) return to.day - day;
  const CivilDate before = month_number(to.year * 12 + to.month - 2);
  return std::max(days_in_month(before.year, before.month) - from.day, 0) + to.day;
}

int64_t distance(int64_t first, int64_t last, std::string_view unit, bool kettle) {
  const CivilDate from = civil_from_days(first);
  const CivilDate to = civil_from_days(last);
  if (unit == "d") return last - first;
  if (unit == "y") return whole_steps(from, to, 12);
  if (unit == "m") return whole_steps(from, to, 1);
  if (unit == "ym") return whole_steps(from, to, 1) % 12;
  if (unit == "md") return days_past_months(from, to, kettle);
  if (unit != "yd")
    throw Error("bad_value", "{} is none of the units y, m, d, ym, md and yd", quoted_value(unit));
  const int64_t within = day_of_year(last) - day_of_year(first);
  return within + (within < 0 ? day_of_year(days_from_civil({from.year, 12, 31})) : 0);
}

Item difference(const Arguments& in) {
  const int64_t from = day_of(in, 0);
  const int64_t to = day_of(in, 1);
  const std::string unit = to_lower(in.text(2));
  return Item::of_integer(from <= to ? distance(from, to, unit, in.rules.kettle())
                                     : -distance(to, from, unit, in.rules.kettle()));
}

Item parse_date(const Arguments& in) {
  const std::string& locale =
      in.size() > 2 && !in.text(2).empty() ? in.text(2) : in.rules.conventions().locale;
  const std::string& zone = in.size() > 3 ? in.text(3) : in.rules.conventions().zone;
  const DatePattern& pattern = recent(zone + ' ' + locale + ' ' + in.text(1), [&] {
    return DatePattern(in.text(1), {Zone(zone), locale});
  });
  if (const auto instant = pattern.parse(in.text(0)))
    return Item::of_time(instant->millis(), Kind::DateTime);
  throw Error("bad_value", "{} is not a date in the format {}", quoted_value(in.text(0)),
              in.text(1));
}

constexpr Function kFunctions[] = {
    {"DATE", "NNN", Type::Date, date},
    {"TIME", "NNN", Type::Date, time},
    {"DATEVALUE", "D", Type::Date, as<Kind::Date>},
    {"TIMEVALUE", "D", Type::Date, as<Kind::Time>},
    {"DATETIMEVALUE", "D", Type::Date, as<Kind::DateTime>},
    {"PARSEDATE", "TT|TT", Type::Date, parse_date},
    {"MONTHEND", "D", Type::Date, month_end},
    {"NOW", "", Type::Date, present},
    {"TODAY", "", Type::Date, [](const Arguments& in) { return at_day(today(in), in); }},
    {"YESTERDAY", "", Type::Date, [](const Arguments& in) { return at_day(today(in) - 1, in); }},
    {"PREVWEEKDAY", "|N", Type::Date, previous_weekday},
    {"YEAR", "D", Type::Integer,
     [](const Arguments& in) { return Item::of_integer(date_of(in).year); }},
    {"MONTH", "D", Type::Integer,
     [](const Arguments& in) { return Item::of_integer(date_of(in).month); }},
    {"DAY", "D", Type::Integer,
     [](const Arguments& in) { return Item::of_integer(date_of(in).day); }},
    {"HOUR", "D", Type::Integer, clock_part<3'600'000, 24>},
    {"MINUTE", "D", Type::Integer, clock_part<60'000, 60>},
    {"SECOND", "D", Type::Integer, clock_part<1000, 60>},
    {"WEEKDAY", "D|N", Type::Integer, weekday},
    {"DAYS", "DD", Type::Integer, days},
    {"DATEDIF", "DDT", Type::Integer, difference},
};

}  // namespace

std::span<const Function> date_functions() { return kFunctions; }

}  // namespace decant::expr::formula
