#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "values/calendar.h"
#include "values/instants.h"

// Values in the text that databases read and write. A "wall time" is what a clock shows, counted
// as if it were UTC.

namespace decant::db {

/// PostgreSQL's 'infinity' and '-infinity', at the instants that its JDBC driver gives them.
constexpr Timestamp kInfinity{9'223'372'036'825'200, 0};
constexpr Timestamp kMinusInfinity{-9'223'372'036'832'400, 0};
constexpr bool is_infinite(Timestamp time) { return time >= kInfinity || time <= kMinusInfinity; }

inline Timestamp wall_time(Timestamp instant, const Zone& zone) {
  return is_infinite(instant) ? instant : Timestamp{zone.to_local(instant.seconds), instant.nanos};
}

/// From year 1 to 9999, which is all that most databases hold.
constexpr bool has_four_digit_year(Timestamp wall) {
  return wall.seconds >= -62'135'596'800 && wall.seconds < 253'402'300'800;
}

struct SqlTime {
  Timestamp wall;
  std::optional<int> offset;  ///< Seconds ahead of UTC.
};

/// A date, a time of day on 1970-01-01, or both, with an offset and " BC" where they apply.
std::optional<SqlTime> parse_sql_time(std::string_view text);

/// "2015-10-22", and "2015-10-22 01:02:03.12". Years before 1 count on through 0.
void print_date(Timestamp wall, Bytes& out);
void print_date_time(Timestamp wall, Bytes& out);
/// For PostgreSQL: "2015-10-22 01:02:03.12+02:00", to the microsecond, with " BC" or "infinity".
void print_with_offset(Timestamp instant, const Zone& zone, Bytes& out, bool date_only = false);
/// To the nearest microsecond, halves up.
Timestamp round_to_micros(Timestamp time);

void print_integer(int64_t value, Bytes& out);
/// The fewest digits that read back as the same double, or "NaN", "Infinity" and "-Infinity".
void print_number(double value, Bytes& out);
/// A cell of PostgreSQL's COPY or MySQL's LOAD DATA, with backslashes before what would end it.
void print_escaped(std::string_view text, Bytes& out);

}  // namespace decant::db
