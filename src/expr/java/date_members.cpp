#include "expr/java/member.h"
#include "expr/recent.h"
#include "values/date_pattern.h"

namespace decant::expr::java {
namespace {

using In = const Arguments&;

/// Under the numbers that Calendar has for them.
enum Part {
  Year = 1,
  Month = 2,
  Day = 5,
  DayOfYear = 6,
  Weekday = 7,
  Hour = 11,
  Minute = 12,
  Second = 13
};

int64_t part_of(In in, int64_t part) {
  const int64_t local = in.machine.zone.to_local(floor_divide(in.integer(0), 1000));
  const int64_t days = floor_divide(local, kSecondsPerDay);
  const int64_t seconds = local - days * kSecondsPerDay;
  const CivilDate date = civil_from_days(days);
  if (part == Year) return date.year;
  if (part == Month) return date.month - 1;
  if (part == Day) return date.day;
  if (part == DayOfYear) return days - days_from_civil({date.year}) + 1;
  if (part == Weekday) return day_of_week(days);
  if (part == Hour) return seconds / 3600;
  if (part == Minute) return seconds / 60 % 60;
  if (part == Second) return seconds % 60;
  throw Error("bad_value", "decant knows no part {} of a Calendar", part);
}

template <Part kPart, int kFirst = 0>
Datum part(In in) {
  return Datum::of_int(part_of(in, kPart) - kFirst);
}

template <Part kPart>
Datum part_number(In /*in*/) {
  return Datum::of_int(kPart);
}

/// Years count from 1900 and months from 0, and what is out of its range rolls over.
Datum date_of_parts(In in) {
  constexpr int64_t kFarthestYear = 1'000'000;
  const auto given = [&](size_t index) { return index < in.size() ? in.integer(index) : 0; };
  const int64_t year = 1900 + given(0) + floor_divide(given(1), 12);
  if (std::abs(year) > kFarthestYear) throw Error("bad_value", "there is no year {}", year);
  const int64_t days =
      days_from_civil({year, static_cast<int>((given(1) % 12 + 12) % 12) + 1}) + given(2) - 1;
  const int64_t local = days * kSecondsPerDay + given(3) * 3600 + given(4) * 60 + given(5);
  return Datum::of_integer(in.machine.zone.from_local(local) * 1000, Kind::Date);
}

Datum timestamp_at(int64_t millis) {
  return {.kind = Kind::Timestamp,
          .integer = millis,
          .detail = static_cast<int32_t>(Timestamp::from_millis(millis).nanos)};
}

int order(In in) {
  const auto finer = [&](size_t index) {
    return std::pair(in.integer(index), in[index].detail % 1'000'000);
  };
  return int{finer(0) > finer(1)} - int{finer(0) < finer(1)};
}

const DatePattern& pattern_of(In in) {
  const std::string& locale = in[0].texts[0];
  return recent(in.machine.zone.name() + ' ' + locale + ' ' + in.text(0), [&] {
    return DatePattern(in.text(0), {.zone = in.machine.zone, .locale = locale, .lenient = true});
  });
}

Datum parse(In in) {
  if (const auto instant = pattern_of(in).parse(in.text(1)))
    return Datum::of_integer(instant->millis(), Kind::Date);
  throw thrown("ParseException",
               message("{} is not a date in the format {}", quoted_value(in.text(1)), in.text(0)));
}

Datum format(In in) {
  return Datum::of_text(pattern_of(in).print(Timestamp::from_millis(in.integer(1))));
}

Datum locale(std::string name) { return Datum::of_text(std::move(name), Kind::Locale); }

constexpr Member kMembers[] = {
    {"static Date.new() Date", [](In) { return Datum::of_integer(now().millis(), Kind::Date); }},
    {"static Date.new(long) Date|Calendar.getTime() Date",
     [](In in) { return Datum::of_integer(in.integer(0), Kind::Date); }},
    {"static Date.new(int,int,int) Date|static Date.new(int,int,int,int,int) Date|static "
     "Date.new(int,int,int,int,int,int) Date",
     date_of_parts},
    {"Date.getTime() long|Calendar.getTimeInMillis() long",
     [](In in) { return Datum::of_long(in.integer(0)); }},
    {"Date.before(Date) boolean", [](In in) { return Datum::of_boolean(order(in) < 0); }},
    {"Date.after(Date) boolean", [](In in) { return Datum::of_boolean(order(in) > 0); }},
    {"Date.compareTo(Date) int", [](In in) { return Datum::of_int(order(in)); }},
    {"Date.getYear() int", part<Year, 1900>},
    {"Date.getMonth() int", part<Month>},
    {"Date.getDate() int", part<Day>},
    {"Date.getDay() int", part<Weekday, 1>},
    {"Date.getHours() int", part<Hour>},
    {"Date.getMinutes() int", part<Minute>},
    {"Date.getSeconds() int", part<Second>},
    {"static Timestamp.new(long) Timestamp", [](In in) { return timestamp_at(in.integer(0)); }},
    {"Timestamp.getNanos() int", [](In in) { return Datum::of_int(in[0].detail); }},
    {"static System.currentTimeMillis() long", [](In) { return Datum::of_long(now().millis()); }},
    {"static Calendar.getInstance() Calendar",
     [](In) { return Datum::of_integer(now().millis(), Kind::Calendar); }},
    {"Calendar.get(int) int", [](In in) { return Datum::of_int(part_of(in, in.integer(1))); }},
    {"static Calendar.YEAR int", part_number<Year>},
    {"static Calendar.MONTH int", part_number<Month>},
    {"static Calendar.DATE int|static Calendar.DAY_OF_MONTH int", part_number<Day>},
    {"static Calendar.DAY_OF_YEAR int", part_number<DayOfYear>},
    {"static Calendar.DAY_OF_WEEK int", part_number<Weekday>},
    {"static Calendar.HOUR_OF_DAY int", part_number<Hour>},
    {"static Calendar.MINUTE int", part_number<Minute>},
    {"static Calendar.SECOND int", part_number<Second>},
    {"static SimpleDateFormat.new(datemask) SimpleDateFormat|static "
     "SimpleDateFormat.new(datemask,Locale) SimpleDateFormat",
     [](In in) {
       return Datum{.kind = Kind::DateFormat,
                    .text = in.text(0),
                    .texts = {in.text_or(1, in.machine.locale)}};
     }},
    {"SimpleDateFormat.format(Date) String|SimpleDateFormat.format(long) String", format},
    {"SimpleDateFormat.parse(String) Date", parse},
    {"static Locale.new(String) Locale", [](In in) { return locale(in.text(0)); }},
    {"static Locale.new(String,String) Locale",
     [](In in) { return locale(in.text(0) + '_' + in.text(1)); }},
    {"static Locale.getDefault() Locale", [](In in) { return locale(in.machine.locale); }},
    {"static Locale.US Locale|static Locale.ENGLISH Locale|static Locale.ROOT Locale",
     [](In) { return locale("en_US"); }},
    {"static Locale.UK Locale", [](In) { return locale("en_GB"); }},
    {"static Locale.GERMANY Locale|static Locale.GERMAN Locale",
     [](In) { return locale("de_DE"); }},
    {"static Locale.FRANCE Locale|static Locale.FRENCH Locale", [](In) { return locale("fr_FR"); }},
};

}  // namespace

std::span<const Member> date_members() { return kMembers; }

}  // namespace decant::expr::java
