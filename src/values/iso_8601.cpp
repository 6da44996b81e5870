#include "values/iso_8601.h"

#include "values/digits.h"

namespace decant {
namespace {

/// Takes parts off the front of a text, and remembers whether one was missing.
class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  bool read_all() const { return good_ && rest_.empty(); }

  bool take(char symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void expect(char symbol) { good_ = take(symbol) && good_; }

  int number(size_t fewest, size_t most, int highest = 999'999'999) {
    int value = 0;
    size_t count = 0;
    for (; count < most && count < rest_.size() && is_digit(rest_[count]); ++count) {
      value = value * 10 + (rest_[count] - '0');
    }
    rest_.remove_prefix(count);
    good_ = good_ && count >= fewest && value <= highest;
    return value;
  }

  int64_t nanos() {
    const size_t before = rest_.size();
    const int value = number(1, 9);
    return value * kPowersOfTen[9 - (before - rest_.size())];
  }

  /// "Z", "+02", "+0200", "+02:00" or "+00:53:28", in seconds.
  int offset() {
    if (take('Z') || take('z')) return 0;
    const bool negative = take('-');
    if (!negative) expect('+');
    int seconds = number(2, 2, 23) * 3600;
    if (take(':') || !at_end()) seconds += number(2, 2, 59) * 60;
    if (take(':')) seconds += number(2, 2, 59);
    return negative ? -seconds : seconds;
  }

 private:
  std::string_view rest_;
  bool good_ = true;
};

void append_part(char separator, int64_t value, Bytes& out) {
  char* room = out.room(3);
  room[0] = separator;
  write_digits(room + 1, value, 2);
  out.advance(3);
}

void append_offset(int offset, Bytes& out) {
  if (offset == 0) return out.append('Z');
  const int size = std::abs(offset);
  append_part(offset < 0 ? '-' : '+', size / 3600, out);
  append_part(':', size / 60 % 60, out);
  if (size % 60 != 0) append_part(':', size % 60, out);
}

}  // namespace

void print_iso_8601(Timestamp instant, const Zone& zone, IsoStyle style, Bytes& out) {
  const int64_t local = zone.to_local(instant.seconds);
  const int64_t days = floor_divide(local, kSecondsPerDay);
  const int64_t time = local - days * kSecondsPerDay;
  const CivilDate date = civil_from_days(days);
  if (date.year > 9999) out.append('+');
  append_padded(date.year, 4, out);
  append_part('-', date.month, out);
  append_part('-', date.day, out);
  if (style == IsoStyle::DateWherePossible && instant.nanos == 0 &&
      zone.from_local(days * kSecondsPerDay) == instant.seconds) {
    return;
  }
  append_part('T', time / 3600, out);
  append_part(':', time / 60 % 60, out);
  append_part(':', time % 60, out);
  if (instant.nanos != 0) {
    out.append('.');
    append_padded(instant.nanos, 9, out);
    while (out.view().back() == '0') out.truncate(out.size() - 1);
  }
  if (style == IsoStyle::WithOffset || zone.from_local(local) != instant.seconds) {
    append_offset(static_cast<int>(local - instant.seconds), out);
  }
}

std::optional<Timestamp> parse_iso_8601(std::string_view text, const Zone& zone) {
  Reader reader(text);
  CivilDate date;
  const bool before_year_0 = reader.take('-');
  date.year = reader.number(4, before_year_0 || reader.take('+') ? 8 : 4);
  if (before_year_0) date.year = -date.year;
  reader.expect('-');
  date.month = reader.number(2, 2, 12);
  reader.expect('-');
  date.day = reader.number(2, 2, days_in_month(date.year, date.month));
  if (date.month == 0 || date.day == 0) return std::nullopt;

  Timestamp local{days_from_civil(date) * kSecondsPerDay, 0};
  std::optional<int> offset;
  if (reader.take('T') || reader.take(' ') || reader.take('t')) {
    local.seconds += reader.number(2, 2, 23) * 3600;
    reader.expect(':');
    local.seconds += reader.number(2, 2, 59) * 60;
    if (reader.take(':')) {
      local.seconds += reader.number(2, 2, 59);
      if (reader.take('.') || reader.take(',')) local.nanos = reader.nanos();
    }
    if (reader.take(' ') || !reader.at_end()) offset = reader.offset();
  }
  if (!reader.read_all()) return std::nullopt;
  return Timestamp{offset ? local.seconds - *offset : zone.from_local(local.seconds), local.nanos};
}

std::optional<Timestamp> parse_jdbc_timestamp(std::string_view text, const Zone& zone) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  Reader reader(text);
  CivilDate date;
  date.year = reader.number(4, 4);
  reader.expect('-');
  date.month = reader.number(1, 2, 12);
  reader.expect('-');
  date.day = reader.number(1, 2, 31);
  reader.expect(' ');
  int64_t time = reader.number(1, 9);
  reader.expect(':');
  time = time * 60 + reader.number(1, 9);
  reader.expect(':');
  time = time * 60 + reader.number(1, 9);
  const int64_t nanos = reader.take('.') ? reader.nanos() : 0;
  if (!reader.read_all() || date.month == 0 || date.day == 0) return std::nullopt;
  return Timestamp{zone.from_local(days_from_civil(date) * kSecondsPerDay + time), nanos};
}

}  // namespace decant
