#pragma once

#include <array>
#include <optional>

#include "values/calendar.h"

namespace decant {

/// What a text said about a date, which may be too little or too much. It is resolved as Java's
/// Calendar does: gaps are filled from 1970-01-01, and of two ways to name a day the later wins.
class DateParts {
 public:
  enum Part {
    Era,
    Year,
    WeekYear,
    Month,
    WeekOfYear,
    WeekOfMonth,
    DayOfYear,
    Day,
    WeekdayInMonth,
    Weekday,  ///< As `day_of_week` counts.
    Half,
    HourOfDay,
    HourOfHalf,
    Minute,
    Second,
    Millisecond,
    kCount
  };

  void set(Part part, int64_t value) {
    values_[part] = value;
    order_[part] = ++sets_;
  }
  int64_t get(Part part, int64_t otherwise = 0) const {
    return order_[part] > 0 ? values_[part] : otherwise;
  }

  /// Milliseconds since 1970 on the local clock. Parts out of their range roll over.
  int64_t local_millis(const WeekRules& weeks) const;
  /// Whether every part is what a calendar and clock show at that local time.
  bool agree_with(int64_t local_millis, const WeekRules& weeks) const;

 private:
  bool has_week_date() const { return order_[WeekYear] > order_[Year]; }
  /// When the later of the two was set, or 0 unless both were.
  int order_of_pair(Part one, Part two) const;
  int64_t day(const WeekRules& weeks) const;
  int64_t hour() const;

  std::array<int64_t, kCount> values_{};
  std::array<int, kCount> order_{};
  int sets_ = 0;
};

}  // namespace decant
