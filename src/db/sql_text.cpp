#include "db/sql_text.h"

#include <charconv>
#include <cmath>

#include "values/digits.h"

namespace decant::db {
namespace {

constexpr size_t kLongestNumber = 32;

class TimeParser {
 public:
  explicit TimeParser(std::string_view text) : text_(text) {}

  std::optional<SqlTime> parse() {
    const bool before_christ = text_.ends_with(" BC");
    if (before_christ) text_.remove_suffix(3);
    SqlTime time;
    const bool has_date = text_.size() < 3 || text_[2] != ':';
    if (has_date) time.wall.seconds = day(before_christ) * kSecondsPerDay;
    if (!has_date || take(' ') || take('T')) {
      add_time_of_day(time.wall);
      time.offset = offset();
    }
    if (failed_ || !text_.empty()) return std::nullopt;
    return time;
  }

 private:
  bool take(char byte) {
    if (!text_.starts_with(byte)) return false;
    text_.remove_prefix(1);
    return true;
  }

  void expect(char byte) { failed_ = !take(byte) || failed_; }

  int number(size_t fewest_digits, size_t most_digits, int least, int most) {
    int value = 0;
    size_t count = 0;
    for (; count < most_digits && count < text_.size() && is_digit(text_[count]); ++count) {
      value = value * 10 + (text_[count] - '0');
    }
    text_.remove_prefix(count);
    if (count >= fewest_digits && value >= least && value <= most) return value;
    failed_ = true;
    return least;
  }

  int64_t day(bool before_christ) {
    CivilDate date;
    date.year = number(4, 7, 0, 9'999'999);
    if (before_christ) date.year = 1 - date.year;
    expect('-');
    date.month = number(2, 2, 1, 12);
    expect('-');
    date.day = number(2, 2, 1, days_in_month(date.year, date.month));
    return days_from_civil(date);
  }

  void add_time_of_day(Timestamp& wall) {
    int seconds = number(2, 2, 0, 24) * 3600;
    expect(':');
    seconds += number(2, 2, 0, 59) * 60;
    if (take(':')) seconds += number(2, 2, 0, 59);
    failed_ = failed_ || seconds > kSecondsPerDay;
    wall.seconds += seconds;
    if (!take('.')) return;
    const size_t before = text_.size();
    wall.nanos = number(1, 9, 0, 999'999'999);
    wall.nanos *= kPowersOfTen[9 - (before - text_.size())];
  }

  std::optional<int> offset() {
    take(' ');
    if (take('Z')) return 0;
    const int sign = take('+') ? 1 : take('-') ? -1 : 0;
    if (sign == 0) return std::nullopt;
    int seconds = number(2, 2, 0, 23) * 3600;
    if (take(':') || !text_.empty()) seconds += number(2, 2, 0, 59) * 60;
    if (take(':')) seconds += number(2, 2, 0, 59);
    return sign * seconds;
  }

  std::string_view text_;
  bool failed_ = false;
};

void print_pair(char before, int64_t value, Bytes& out) {
  char* at = out.room(3);
  at[0] = before;
  write_digits(at + 1, static_cast<uint32_t>(value), 2);
  out.advance(3);
}

void print_day(CivilDate date, Bytes& out) {
  append_padded(date.year, 4, out);
  print_pair('-', date.month, out);
  print_pair('-', date.day, out);
}

CivilDate day_of(Timestamp wall) {
  return civil_from_days(floor_divide(wall.seconds, kSecondsPerDay));
}

void print_time_of_day(Timestamp wall, Bytes& out) {
  const int64_t seconds =
      wall.seconds - floor_divide(wall.seconds, kSecondsPerDay) * kSecondsPerDay;
  print_pair(' ', seconds / 3600, out);
  print_pair(':', seconds / 60 % 60, out);
  print_pair(':', seconds % 60, out);
  if (wall.nanos == 0) return;
  out.append('.');
  append_padded(wall.nanos, 9, out);
  while (out.view().back() == '0') out.truncate(out.size() - 1);
}

template <typename T>
void print_shortest(T value, Bytes& out) {
  char* first = out.room(kLongestNumber);
  out.advance(std::to_chars(first, first + kLongestNumber, value).ptr - first);
}

}  // namespace

std::optional<SqlTime> parse_sql_time(std::string_view text) {
  if (text == "infinity") return SqlTime{kInfinity, 0};
  if (text == "-infinity") return SqlTime{kMinusInfinity, 0};
  return TimeParser(text).parse();
}

void print_date(Timestamp wall, Bytes& out) { print_day(day_of(wall), out); }

void print_date_time(Timestamp wall, Bytes& out) {
  print_date(wall, out);
  print_time_of_day(wall, out);
}

Timestamp round_to_micros(Timestamp time) {
  const int64_t micros = (time.nanos + 500) / 1000;
  return {time.seconds + micros / 1'000'000, micros % 1'000'000 * 1000};
}

void print_with_offset(Timestamp instant, const Zone& zone, Bytes& out, bool date_only) {
  if (is_infinite(instant)) return out.append(instant.seconds > 0 ? "infinity" : "-infinity");
  instant = round_to_micros(instant);
  const Timestamp wall = wall_time(instant, zone);
  CivilDate date = day_of(wall);
  const bool before_christ = date.year < 1;
  if (before_christ) date.year = 1 - date.year;
  print_day(date, out);
  if (date_only) {
    out.append(' ');
  } else {
    print_time_of_day(wall, out);
  }
  const int64_t offset = std::abs(wall.seconds - instant.seconds);
  print_pair(wall.seconds < instant.seconds ? '-' : '+', offset / 3600, out);
  if (offset % 3600 != 0) print_pair(':', offset / 60 % 60, out);
  if (offset % 60 != 0) print_pair(':', offset % 60, out);
  if (before_christ) out.append(" BC");
}

void print_integer(int64_t value, Bytes& out) { print_shortest(value, out); }

void print_number(double value, Bytes& out) {
  if (std::isnan(value)) return out.append("NaN");
  if (std::isinf(value)) return out.append(value > 0 ? "Infinity" : "-Infinity");
  // 100000 would else be 1e+05, which a text column would keep.
  if (value != 0 && std::abs(value) < 1e15 && value == std::trunc(value)) {
    return print_integer(static_cast<int64_t>(value), out);
  }
  print_shortest(value, out);
}

void print_escaped(std::string_view text, Bytes& out) {
  char* const first = out.room(2 * text.size());
  char* at = first;
  for (const char byte : text) {
    if (byte != '\\' && byte != '\t' && byte != '\n' && byte != '\r') [[likely]] {
      *at++ = byte;
      continue;
    }
    *at++ = '\\';
    *at++ = byte == '\t' ? 't' : byte == '\n' ? 'n' : byte == '\r' ? 'r' : '\\';
  }
  out.advance(at - first);
}

}  // namespace decant::db
