#include <algorithm>

#include "expr/functions/family.h"
#include "values/date_pattern.h"
#include "values/instants.h"

namespace decant::expr {
namespace {

constexpr int64_t kMillisPerDay = kSecondsPerDay * 1000;

/// An instant as the calendar and clock of a zone show it.
struct Local {
  Local(Timestamp instant, const Zone& zone)
      : seconds(zone.to_local(instant.seconds)), days(floor_divide(seconds, kSecondsPerDay)) {}

  int64_t time() const { return seconds - days * kSecondsPerDay; }
  CivilDate date() const { return civil_from_days(days); }

  int64_t seconds;
  int64_t days;
};

/// Kettle calculates with Dates, and so drops what is finer than a millisecond.
Type time_type(const Call& call) {
  const bool keeps = call.arguments[0].type == Type::Timestamp && !call.conventions.kettle;
  return keeps ? Type::Timestamp : Type::Date;
}

/// Kettle uses the field's own zone only for the hour of the day.
Zone zone_of(const Call& call, bool kettle_uses_field = false) {
  const std::string& own = call.arguments[0].format.zone;
  const bool by_field = !own.empty() && (kettle_uses_field || !call.conventions.kettle);
  return Zone(by_field ? own : call.conventions.zone);
}

using Part = int64_t (*)(const Local&, const WeekRules&);

Kernel part_in(const Call& call, const Zone& zone, Part part) {
  const WeekRules weeks = DateSymbols::of(call.conventions.locale).weeks;
  return taking(call, {Type::Date},
                by_row(Type::Integer, [=](Columns in, size_t row, ColumnBuilder& out) {
                  out.append_integer(part(Local(instant_at(in[0], row), zone), weeks));
                }));
}

template <Part kPart>
Kernel part_of(const Call& call) {
  return part_in(call, zone_of(call), kPart);
}

int64_t year(const Local& local, const WeekRules& /*weeks*/) {
  const int64_t year = local.date().year;
  return year > 0 ? year : 1 - year;
}
int64_t quarter(const Local& local, const WeekRules& /*weeks*/) {
  return (local.date().month + 2) / 3;
}
int64_t month(const Local& local, const WeekRules& /*weeks*/) { return local.date().month; }
int64_t month_day(const Local& local, const WeekRules& /*weeks*/) { return local.date().day; }
int64_t year_day(const Local& local, const WeekRules& /*weeks*/) {
  return local.days - days_from_civil({local.date().year, 1, 1}) + 1;
}
int64_t weekday(const Local& local, const WeekRules& /*weeks*/) { return day_of_week(local.days); }
int64_t week(const Local& local, const WeekRules& weeks) {
  return weeks.week_of(local.days).number;
}
int64_t iso_week(const Local& local, const WeekRules& /*weeks*/) { return week(local, kIsoWeeks); }
int64_t iso_year(const Local& local, const WeekRules& /*weeks*/) {
  return kIsoWeeks.week_of(local.days).year;
}
int64_t hour(const Local& local, const WeekRules& /*weeks*/) { return local.time() / 3600; }
int64_t minute(const Local& local, const WeekRules& /*weeks*/) { return local.time() / 60 % 60; }
int64_t second(const Local& local, const WeekRules& /*weeks*/) { return local.time() % 60; }

Kernel hour_of_day(const Call& call) {
  const bool by_field =
      !call.variables.is_on("KETTLE_COMPATIBILITY_CALCULATION_TIMEZONE_DECOMPOSITION");
  return part_in(call, zone_of(call, by_field), hour);
}

/// Gives the seconds since 1970 of an instant moved by some units.
using Move = int64_t (*)(int64_t seconds, int64_t count, const Zone&);

template <Move kMove>
Kernel moved(const Call& call) {
  const auto append = [zone = zone_of(call)](Columns in, size_t row, ColumnBuilder& out) {
    // The milliseconds of more months would not fit a Date.
    constexpr int64_t kMostUnits = 3'000'000'000;
    const int64_t count = in[1].integer(row);
    if (count > kMostUnits || count < -kMostUnits) {
      throw Error("bad_value", "{} is too much to add to a date", count);
    }
    const Timestamp start = instant_at(in[0], row);
    append_instant({kMove(start.seconds, count, zone), start.nanos}, out);
  };
  return taking(call, {time_type(call), Type::Integer}, by_row(time_type(call), append));
}

template <int64_t kSeconds>
int64_t by_length(int64_t seconds, int64_t count, const Zone& /*zone*/) {
  return seconds + count * kSeconds;
}

/// As Java's Calendar: the same time on the clock, unless keeping it would change the day.
int64_t by_days(int64_t seconds, int64_t count, const Zone& zone) {
  const int64_t same_offset = seconds + count * kSecondsPerDay;
  const int64_t wanted = same_offset + zone.offset_at(seconds);
  const int64_t adjusted = wanted - zone.offset_at(same_offset);
  const bool same_day = Local({adjusted}, zone).days == floor_divide(wanted, kSecondsPerDay);
  return same_day ? adjusted : same_offset;
}

int64_t by_months(int64_t seconds, int64_t count, const Zone& zone) {
  const Local local({seconds}, zone);
  CivilDate date = local.date();
  const int64_t months = date.year * 12 + date.month - 1 + count;
  date.year = floor_divide(months, 12);
  date.month = static_cast<int>(months - date.year * 12) + 1;
  date.day = std::min(date.day, days_in_month(date.year, date.month));
  return zone.from_local(days_from_civil(date) * kSecondsPerDay + local.time());
}

Kernel start_of_day(const Call& call) {
  const auto append = [zone = zone_of(call)](Columns in, size_t row, ColumnBuilder& out) {
    const Local local(instant_at(in[0], row), zone);
    append_instant({zone.from_local(local.days * kSecondsPerDay)}, out);
  };
  return taking(call, {Type::Date}, by_row(Type::Date, append));
}

/// A less B. Kettle goes by the clock, so that a day is a day when summer time begins. Without its
/// conventions that holds for days alone, and smaller units count the time that passed.
template <int64_t kMillis>
Kernel difference(const Call& call) {
  const Zone zone = call.conventions.kettle || kMillis == kMillisPerDay ? zone_of(call) : Zone();
  const auto append = [zone](Columns in, size_t row, ColumnBuilder& out) {
    const auto shown = [&](size_t i) {
      return in[i].integer(row) + int64_t{1000} * zone.offset_at(instant_at(in[i], row).seconds);
    };
    out.append_integer((shown(0) - shown(1)) / kMillis);
  };
  return taking(call, {Type::Date}, by_row(Type::Integer, append));
}

/// Counts both ends, but the last day only once the first one's time of day is reached.
Kernel working_days(const Call& call) {
  const auto append = [zone = zone_of(call)](Columns in, size_t row, ColumnBuilder& out) {
    const Timestamp first = std::min(instant_at(in[0], row), instant_at(in[1], row));
    const Timestamp last = std::max(instant_at(in[0], row), instant_at(in[1], row));
    const Local from(first, zone);
    const Local to(last, zone);
    const bool reached = Timestamp{to.time(), last.nanos} >= Timestamp{from.time(), first.nanos};
    const int64_t days = std::max<int64_t>(to.days - from.days + (reached ? 1 : 0), 1);
    int64_t count = days / 7 * 5;
    for (int64_t i = 0; i < days % 7; ++i) {
      const int weekday = day_of_week(from.days + i);
      if (weekday != 1 && weekday != 7) ++count;
    }
    out.append_integer(in[1].integer(row) > in[0].integer(row) ? -count : count);
  };
  return taking(call, {Type::Date}, by_row(Type::Integer, append));
}

/// B is a time of day, in the format C or else HH:mm:ss. Without one, the date stays as it is.
Column add_times(Columns in) {
  ColumnBuilder out(in[0].type(), in[0].size());
  std::string_view mask;
  std::optional<DatePattern> pattern;
  for (size_t row = 0; row < in[0].size(); ++row) {
    const std::string_view text = in[1].text(row);
    if (in[0].is_null(row) || text.empty()) {
      out.append(in[0], row);
      continue;
    }
    const bool has_mask = in.size() > 2 && !in[2].text(row).empty();
    if (const auto wanted = has_mask ? in[2].text(row) : "HH:mm:ss"; wanted != mask) {
      mask = wanted;
      pattern.emplace(mask);
    }
    const auto time = pattern->parse(text);
    if (!time)
      throw Error("bad_value", "{} is not a time in the format {}", quoted_value(text), mask);
    const Timestamp start = instant_at(in[0], row);
    const int64_t nanos = start.nanos + time->nanos;
    append_instant({start.seconds + time->seconds + nanos / 1'000'000'000, nanos % 1'000'000'000},
                   out);
  }
  return out.finish();
}

Kernel add_time(const Call& call) {
  return taking(call, {time_type(call), Type::String}, {time_type(call), add_times});
}

constexpr Function kFunctions[] = {
    {"year", "YEAR_OF_DATE", 1, Type::Integer, part_of<year>},
    {"quarter", "QUARTER_OF_DATE", 1, Type::Integer, part_of<quarter>},
    {"month", "MONTH_OF_DATE", 1, Type::Integer, part_of<month>},
    {"week", "WEEK_OF_YEAR", 1, Type::Integer, part_of<week>},
    {"iso_week", "WEEK_OF_YEAR_ISO8601", 1, Type::Integer, part_of<iso_week>},
    {"iso_year", "YEAR_OF_DATE_ISO8601", 1, Type::Integer, part_of<iso_year>},
    {"day_of_year", "DAY_OF_YEAR", 1, Type::Integer, part_of<year_day>},
    {"day_of_month", "DAY_OF_MONTH", 1, Type::Integer, part_of<month_day>},
    {"day_of_week", "DAY_OF_WEEK", 1, Type::Integer, part_of<weekday>},
    {"hour", "HOUR_OF_DAY", 1, Type::Integer, hour_of_day},
    {"minute", "MINUTE_OF_HOUR", 1, Type::Integer, part_of<minute>},
    {"second", "SECOND_OF_MINUTE", 1, Type::Integer, part_of<second>},
    {"start_of_day", "REMOVE_TIME_FROM_DATE", 1, Type::Date, start_of_day},
    {"add_months", "ADD_MONTHS", 2, Type::Date, moved<by_months>},
    {"add_days", "ADD_DAYS", 2, Type::Date, moved<by_days>},
    {"add_hours", "ADD_HOURS", 2, Type::Date, moved<by_length<3600>>},
    {"add_minutes", "ADD_MINUTES", 2, Type::Date, moved<by_length<60>>},
    {"add_seconds", "ADD_SECONDS", 2, Type::Date, moved<by_length<1>>},
    {"add_time", "ADD_TIME_TO_DATE", 2, Type::Date, add_time, 1},
    {"days_since", "DATE_DIFF", 2, Type::Integer, difference<kMillisPerDay>},
    {"working_days_since", "DATE_WORKING_DIFF", 2, Type::Integer, working_days},
    {"hours_since", "DATE_DIFF_HR", 2, Type::Integer, difference<3'600'000>},
    {"minutes_since", "DATE_DIFF_MN", 2, Type::Integer, difference<60'000>},
    {"seconds_since", "DATE_DIFF_SEC", 2, Type::Integer, difference<1000>},
    {"milliseconds_since", "DATE_DIFF_MSEC", 2, Type::Integer, difference<1>},
};

}  // namespace

std::span<const Function> date_functions() { return kFunctions; }

}  // namespace decant::expr
