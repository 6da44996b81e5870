#include "values/date_pattern.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "values/digits.h"

namespace decant {
namespace {

constexpr std::string_view kLetters = "GyMdkHmsSEDFwWahKzZYuXL";
constexpr int kFullName = 4;

bool is_letter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z'); }

Error refusal(std::string_view mask, std::string_view why) {
  return Error("bad_pattern", "{} is not a date format: {}", quoted_value(mask), why)
      .help("write it like yyyy-MM-dd HH:mm:ss, with plain text in single quotes");
}

/// Of a number below 100.
void write_pair(char* out, uint32_t value) {
  static constexpr auto kPairs = [] {
    std::array<std::array<char, 2>, 100> pairs{};
    for (size_t i = 0; i < pairs.size(); ++i) {
      pairs[i] = {static_cast<char>('0' + i / 10), static_cast<char>('0' + i % 10)};
    }
    return pairs;
  }();
  std::memcpy(out, kPairs[value].data(), 2);
}

void append_year(int64_t year, int count, Bytes& out) {
  append_padded(count == 2 ? year % 100 : year, count, out);
}

void append_offset(int offset, std::string_view separator, bool with_minutes, Bytes& out) {
  const int minutes = std::abs(offset) / 60;
  out.append(offset <= -60 ? '-' : '+');
  append_padded(minutes / 60, 2, out);
  if (!with_minutes) return;
  out.append(separator);
  append_padded(minutes % 60, 2, out);
}

}  // namespace

DatePattern::DatePattern(std::string_view mask, DateSettings settings)
    : settings_(std::move(settings)), symbols_(&DateSymbols::of(settings_.locale)) {
  read_mask(mask);
  for (Item& item : items_) {
    if (item.letter == 'X' && item.count > 3) throw refusal(mask, "it has more than three X");
    if (item.letter == 'S' && item.count > 3 && settings_.fractions) item.letter = kFraction;
  }
  month_alone_ = std::ranges::count_if(items_, &Item::letter) == 1;
  find_fixed_shape();
}

void DatePattern::read_mask(std::string_view mask) {
  bool quoted = false;
  for (size_t i = 0; i < mask.size(); ++i) {
    const char symbol = mask[i];
    if (symbol == '\'' && !mask.substr(i).starts_with("''")) {
      quoted = !quoted;
    } else if (quoted || !is_letter(symbol)) {
      if (items_.empty() || items_.back().letter != 0) items_.emplace_back();
      items_.back().text += symbol;
      if (symbol == '\'') ++i;
    } else if (kLetters.find(symbol) == std::string_view::npos) {
      throw refusal(mask, message("the letter {} has no meaning", symbol));
    } else {
      if (items_.empty() || items_.back().letter != symbol) items_.push_back({symbol});
      ++items_.back().count;
    }
  }
  if (quoted) throw refusal(mask, "a quote is not closed");
}

void DatePattern::find_fixed_shape() {
  constexpr std::array kWidths = {4, 2, 2, 2, 2, 2, 3};
  std::string shape;
  std::string seen;
  std::vector<Slot> slots;
  for (const Item& item : items_) {
    if (item.letter == 0) {
      if (is_digit(item.text[0])) return;
      for (const char byte : item.text) {
        plain_places_.push_back(static_cast<int>(shape.size()));
        shape += byte;
      }
      continue;
    }
    const size_t part = kFixedLetters.find(item.letter);
    if (part == std::string_view::npos || seen.find(item.letter) != std::string::npos) return;
    if (item.letter == kFraction ? item.count > 9 : item.count != kWidths[part]) return;
    seen += item.letter;
    slots.push_back({static_cast<int>(part), static_cast<int>(shape.size()), item.count});
    shape.append(item.count, '0');
  }
  shape_ = std::move(shape);
  slots_ = std::move(slots);
}

std::string DatePattern::print(Timestamp instant) const {
  Bytes text;
  print(instant, text);
  return std::string(text.view());
}

void DatePattern::print(Timestamp instant, Bytes& out) const {
  const int64_t local = settings_.zone.to_local(instant.seconds);
  const int64_t days = floor_divide(local, kSecondsPerDay);
  const CivilDate date = civil_from_days(days);
  if (slots_.empty() || date.year < 1 || date.year > 9999) {
    for (const Item& item : items_) print_item(item, instant, local, out);
    return;
  }
  const auto time = static_cast<uint32_t>(local - days * kSecondsPerDay);
  const auto nanos = static_cast<uint32_t>(instant.nanos);
  const std::array<uint32_t, kFixedLetters.size()> parts = {static_cast<uint32_t>(date.year),
                                                            static_cast<uint32_t>(date.month),
                                                            static_cast<uint32_t>(date.day),
                                                            time / 3600,
                                                            time / 60 % 60,
                                                            time % 60,
                                                            nanos / 1'000'000,
                                                            nanos};
  out.append(shape_);
  char* const text = out.data() + out.size() - shape_.size();
  for (const auto [part, start, width] : slots_) {
    const uint32_t value = parts[part];
    if (kFixedLetters[part] == kFraction) {
      write_digits(text + start, value / kPowersOfTen[9 - width], width);
    } else if (width == 2) {
      write_pair(text + start, value);
    } else if (width == 4) {
      write_pair(text + start, value / 100);
      write_pair(text + start + 2, value % 100);
    } else {
      write_digits(text + start, value, width);
    }
  }
}

void DatePattern::print_item(const Item& item, Timestamp instant, int64_t local, Bytes& out) const {
  if (item.letter == 0) return out.append(item.text);
  const int64_t days = floor_divide(local, kSecondsPerDay);
  const int64_t time = local - days * kSecondsPerDay;
  const int64_t hour = time / 3600;
  const CivilDate date = civil_from_days(days);
  const DateSymbols& names = *symbols_;
  const bool in_full = item.count >= kFullName;
  const auto number = [&](int64_t value) { append_padded(value, item.count, out); };
  switch (item.letter) {
    case 'G':
      return out.append(names.eras[date.year > 0 ? 1 : 0]);
    case 'y':
      return append_year(date.year > 0 ? date.year : 1 - date.year, item.count, out);
    case 'Y':
      return append_year(names.weeks.week_of(days).year, item.count, out);
    case 'M':
    case 'L':
      if (item.count < 3) return number(date.month);
      if (item.letter == 'L' || month_alone_) {
        return out.append((in_full ? names.lone_months : names.lone_short_months)[date.month - 1]);
      }
      return out.append((in_full ? names.months : names.short_months)[date.month - 1]);
    case 'w':
      return number(names.weeks.week_of(days).number);
    case 'W':
      return number(floor_divide(days - names.weeks.first_week_start(days - date.day + 1), 7) + 1);
    case 'D':
      return number(days - days_from_civil({date.year, 1, 1}) + 1);
    case 'd':
      return number(date.day);
    case 'F':
      return number((date.day - 1) / 7 + 1);
    case 'E':
      return out.append((in_full ? names.weekdays : names.short_weekdays)[day_of_week(days) - 1]);
    case 'u':
      return number(day_of_week(days - 1));
    case 'a':
      return out.append(names.halves[hour / 12]);
    case 'H':
      return number(hour);
    case 'k':
      return number(hour == 0 ? 24 : hour);
    case 'K':
      return number(hour % 12);
    case 'h':
      return number((hour + 11) % 12 + 1);
    case 'm':
      return number(time / 60 % 60);
    case 's':
      return number(time % 60);
    case 'S':
      return number(instant.nanos / 1'000'000);
    case kFraction:
      append_padded(instant.nanos / kPowersOfTen[std::max(9 - item.count, 0)],
                    std::min(item.count, 9), out);
      return out.append(std::string(std::max(item.count - 9, 0), '0'));
    default:
      return print_zone(item, instant.seconds, out);
  }
}

void DatePattern::print_zone(const Item& item, int64_t seconds, Bytes& out) const {
  const int offset = settings_.zone.offset_at(seconds);
  if (item.letter == 'Z') return append_offset(offset, "", true, out);
  if (item.letter == 'X') {
    if (offset == 0) return out.append('Z');
    return append_offset(offset, item.count == 3 ? ":" : "", item.count > 1, out);
  }
  const std::string name =
      zone_display_name(settings_.zone, seconds, item.count >= kFullName, settings_.locale);
  if (!name.empty()) return out.append(name);
  out.append("GMT");
  append_offset(offset, ":", true, out);
}

}  // namespace decant
