#include <algorithm>

#include "base/cancellation.h"
#include "sdk/entry.h"
#include "values/calendar.h"

namespace decant {
namespace {

enum class Schedule { None, Interval, Daily, Weekly, Monthly };

constexpr Choice kSchedules[] = {
    {Schedule::None, "none", "0"},       {Schedule::Interval, "interval", "1"},
    {Schedule::Daily, "daily", "2"},     {Schedule::Weekly, "weekly", "3"},
    {Schedule::Monthly, "monthly", "4"},
};

struct StartOptions {
  bool is_start = true;
  bool repeat = false;
  Schedule schedule = Schedule::None;
  int interval_seconds = 0;
  int interval_minutes = 60;
  int hour = 12;
  int minute = 0;
  int weekday = 1;
  int day = 1;
};

void declare(StartOptions& start, Options& options) {
  options.choice(start.schedule, "schedule", kSchedules)
      .xml("schedulerType")
      .forgiving()
      .help("When the job starts. It waits until then.");
  options.flag(start.repeat, "repeat").help("Starts the job again each time that it ends.");
  options.number(start.interval_minutes, "interval_minutes")
      .xml("intervalMinutes")
      .absent("0")
      .help("For an interval.");
  options.number(start.interval_seconds, "interval_seconds")
      .xml("intervalSeconds")
      .absent("0")
      .help("Added to the minutes.");
  options.number(start.hour, "hour").absent("0").help("Of the day, from 0 to 23.");
  options.number(start.minute, "minute").xml("minutes").absent("0").help("Of that hour.");
  options.number(start.weekday, "weekday")
      .xml("weekDay")
      .absent("0")
      .help("For a weekly start; 0 is Sunday.");
  options.number(start.day, "day")
      .xml("DayOfMonth")
      .absent("0")
      .help("For a monthly start; a short month takes its last day.");
  options.flag(start.is_start, "is_start")
      .xml("start")
      .help("False for Kettle's Dummy entry, which does nothing.");
  options.passes_over("dummy|interval");
}

bool is_due_on(const StartOptions& options, int64_t day) {
  if (options.schedule == Schedule::Weekly)
    return day_of_week(day) - 1 == (options.weekday % 7 + 7) % 7;
  if (options.schedule != Schedule::Monthly) return true;
  const CivilDate date = civil_from_days(day);
  return date.day == std::clamp(options.day, 1, days_in_month(date.year, date.month));
}

int64_t seconds_to_wait(const StartOptions& options, const Zone& zone) {
  if (options.schedule == Schedule::Interval) {
    return int64_t{options.interval_minutes} * 60 + options.interval_seconds;
  }
  const int64_t present = now().seconds;
  const int64_t time_of_day = (int64_t{options.hour} * 60 + options.minute) * 60;
  for (int64_t day = floor_divide(zone.to_local(present), kSecondsPerDay);; ++day) {
    const int64_t due = zone.from_local(day * kSecondsPerDay + time_of_day);
    if (due > present && is_due_on(options, day)) return due - present;
  }
}

void run(const StartOptions& options, EntryContext& context, Result& result) {
  if (!options.is_start) return;
  if (options.repeat) context.repeat_job();
  if (options.schedule != Schedule::None) {
    const int64_t seconds = seconds_to_wait(options, Zone(context.conventions().zone));
    if (seconds > 0) context.log().basic("Waiting for " + counted(seconds, "second"));
    sleep_unless_stopped(std::chrono::seconds(seconds), context.stop());
  }
  result.success = true;
}

void describe(EntrySpec<StartOptions>& entry) {
  entry.name = "start";
  entry.kettle = "SPECIAL";
  entry.family = "Jobs";
  entry.summary = "Where a job begins. YAML needs one only for a schedule.";
  entry.example = "- start: {schedule: daily, hour: 2, repeat: true}";
  entry.implement(declare, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
