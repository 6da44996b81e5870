#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "values/calendar.h"

namespace decant {

enum class IsoStyle {
  /// As Local, but the date alone at midnight.
  DateWherePossible,
  /// "2015-10-22T01:02:03.12". The offset follows only in an hour that the clocks show twice,
  /// where the text would else read back as another instant.
  Local,
  /// Always ends in "Z" or "+02:00".
  WithOffset,
};

void print_iso_8601(Timestamp instant, const Zone& zone, IsoStyle style, Bytes& out);

/// A date, then optionally "T" or a space, hh:mm, seconds, a fraction, and "Z" or an offset.
/// Without an offset it is a time in `zone`.
std::optional<Timestamp> parse_iso_8601(std::string_view text, const Zone& zone);

/// Java's `Timestamp.valueOf`: "2015-1-2 3:04:05.6". Like Java it lets 31 February and 25:00 roll
/// over into the next month or day.
std::optional<Timestamp> parse_jdbc_timestamp(std::string_view text, const Zone& zone);

}  // namespace decant
