#include <algorithm>

#include "base/text.h"
#include "values/date_parts.h"
#include "values/date_pattern.h"
#include "values/digits.h"
#include "values/unicode.h"

namespace decant {
namespace {

/// Beyond these, the milliseconds of a date would not fit an int64.
constexpr int64_t kMostInField = 2'147'483'647;
constexpr int64_t kMostYears = 99'999'999;

/// The bytes of text that spell a name in any letter case, or 0.
size_t match_name(std::string_view text, std::string_view name) {
  // Most names already differ in their first letter.
  if (text.empty() || name.empty()) return 0;
  if (((text[0] | name[0]) & 0x80) == 0 && (text[0] | 0x20) != (name[0] | 0x20)) return 0;
  size_t length = 0;
  for (size_t position = 0; position < name.size();) {
    if (length == text.size()) return 0;
    if (fold_case(next_character(text, length)) != fold_case(next_character(name, position))) {
      return 0;
    }
  }
  return length;
}

/// A year of two digits lies in the hundred years from this instant, which was 80 years ago.
struct Century {
  int64_t year;
  int64_t start;
};

const Century& century() {
  static const Century result = [] {
    const int64_t present = now().seconds;
    CivilDate date = civil_from_days(present / kSecondsPerDay);
    date.year -= 80;
    return Century{date.year, days_from_civil(date) * kSecondsPerDay + present % kSecondsPerDay};
  }();
  return result;
}

}  // namespace

/// Reads one text by any mask.
class DatePattern::Parser {
 public:
  Parser(const DatePattern& pattern, std::string_view text)
      : items_(pattern.items_),
        settings_(pattern.settings_),
        names_(*pattern.symbols_),
        rest_(text) {}

  std::optional<Timestamp> run() {
    for (size_t i = 0; i < items_.size(); ++i) {
      const bool abuts = i + 1 < items_.size() && items_[i + 1].letter != 0;
      if (!(items_[i].letter == 0 ? take(items_[i].text) : read_field(items_[i], abuts))) {
        return std::nullopt;
      }
    }
    if (settings_.whole_text && !rest_.empty()) return std::nullopt;
    const auto instant = resolve();
    if (!instant || !year_on_edge_ || instant->seconds >= century().start) return instant;
    parts_.set(*year_on_edge_, century().year + 100);
    return resolve();
  }

 private:
  using Part = DateParts::Part;
  using NameLists = std::initializer_list<const DateSymbols::Names*>;

  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  /// A field that abuts the next one ends after its count of letters, blanks before it included.
  bool read_field(const Item& item, bool abuts) {
    switch (item.letter) {
      case 'G':
        return read_name(Part::Era, 0, {&names_.eras});
      case 'E':
        return read_name(Part::Weekday, 1, {&names_.weekdays, &names_.short_weekdays});
      case 'a':
        return read_name(Part::Half, 0, {&names_.halves});
      default:
        break;
    }
    if ((item.letter == 'M' || item.letter == 'L') && item.count >= 3) {
      return read_name(
          Part::Month, 1,
          {&names_.months, &names_.short_months, &names_.lone_months, &names_.lone_short_months});
    }
    size_t width = abuts || item.letter == kFraction ? item.count : rest_.size();
    const bool enough_text = width <= rest_.size();
    while (take(" ") || take("\t")) width -= std::min<size_t>(width, 1);
    if (item.letter == 'z' || item.letter == 'Z') return read_zone();
    if (item.letter == 'X') return read_iso_offset(item.count);
    if (item.letter == kFraction) return read_fraction(width);
    const std::string_view before = rest_;
    const bool negative = width > 0 && take("-");
    const auto value = read_digits(1, width - (negative ? 1 : 0));
    if (!value || !enough_text) return false;
    const bool two_digits = !negative && before.size() - rest_.size() == 2;
    return set_number(item, negative ? -*value : *value, two_digits);
  }

  std::optional<int64_t> read_digits(size_t fewest, size_t most) {
    int64_t value = 0;
    size_t count = 0;
    for (; count < most && count < rest_.size() && is_digit(rest_[count]); ++count) {
      value = value * 10 + (rest_[count] - '0');
      if (value > kMostInField) return std::nullopt;
    }
    if (count < fewest) return std::nullopt;
    rest_.remove_prefix(count);
    return value;
  }

  bool read_fraction(size_t width) {
    const size_t before = rest_.size();
    const auto value = read_digits(1, std::min<size_t>(width, 9));
    if (value) nanos_ = *value * kPowersOfTen[9 - (before - rest_.size())];
    return value.has_value();
  }

  bool set_number(const Item& item, int64_t value, bool two_digits) {
    constexpr std::string_view kPlainLetters = "MLwWDdFHKmsS";
    constexpr std::array kPlainParts = {Part::Month,          Part::Month,     Part::WeekOfYear,
                                        Part::WeekOfMonth,    Part::DayOfYear, Part::Day,
                                        Part::WeekdayInMonth, Part::HourOfDay, Part::HourOfHalf,
                                        Part::Minute,         Part::Second,    Part::Millisecond};
    const auto counts_from_one = [&](Part part, int64_t highest, int64_t stored) {
      parts_.set(part, stored);
      return settings_.lenient || (value >= 1 && value <= highest);
    };
    switch (item.letter) {
      case 'y':
      case 'Y':
        return set_year(item.letter == 'y' ? Part::Year : Part::WeekYear, value,
                        two_digits && item.count <= 2);
      case 'k':
        return counts_from_one(Part::HourOfDay, 24, value == 24 ? 0 : value);
      case 'h':
        return counts_from_one(Part::HourOfHalf, 12, value == 12 ? 0 : value);
      case 'u':
        return counts_from_one(Part::Weekday, 7, value >= 1 && value <= 7 ? value % 7 + 1 : value);
      default:
        parts_.set(kPlainParts[kPlainLetters.find(item.letter)], value);
        return true;
    }
  }

  bool set_year(Part part, int64_t year, bool abbreviated) {
    if (abbreviated) {
      year = century().year + (year - century().year % 100 + 100) % 100;
      if (year == century().year) year_on_edge_ = part;
    }
    parts_.set(part, year);
    return std::abs(year) <= kMostYears;
  }

  /// Takes the longest name that matches.
  bool read_name(Part part, int first_value, NameLists lists) {
    size_t longest = 0;
    for (const DateSymbols::Names* names : lists) {
      for (size_t i = 0; i < names->size(); ++i) {
        const size_t length = match_name(rest_, (*names)[i]);
        if (length <= longest) continue;
        longest = length;
        parts_.set(part, first_value + static_cast<int>(i));
      }
    }
    rest_.remove_prefix(longest);
    return longest > 0;
  }

  bool read_offset(size_t fewest_hour_digits, std::string_view separator, bool with_minutes) {
    const bool negative = take("-");
    if (!negative && !take("+")) return false;
    const auto hours = read_digits(fewest_hour_digits, 2);
    std::optional<int64_t> minutes = 0;
    if (with_minutes) minutes = take(separator) ? read_digits(2, 2) : std::nullopt;
    if (!hours || !minutes || *hours > 23 || *minutes > 59) return false;
    offset_ = (*hours * 3600 + *minutes * 60) * (negative ? -1 : 1);
    return true;
  }

  bool read_iso_offset(int count) {
    offset_ = 0;
    return take("Z") || read_offset(2, count == 3 ? ":" : "", count > 1);
  }

  bool read_zone() {
    const auto at_sign = [&] { return rest_.find_first_of("+-") == 0; };
    if (at_sign()) return read_offset(2, "", true);
    const bool greenwich = match_name(rest_, "GMT") > 0;
    if (greenwich || match_name(rest_, "UTC") > 0) {
      rest_.remove_prefix(3);
      offset_ = 0;
      return !greenwich || !at_sign() || read_offset(1, ":", true);
    }
    // The field's own zone goes first, since CST and IST each name several.
    const int64_t present = now().seconds;
    for (const int64_t seconds : {present, present + 182 * kSecondsPerDay}) {
      const std::string name = zone_display_name(settings_.zone, seconds, false, settings_.locale);
      if (const size_t length = match_name(rest_, name)) {
        named_zone_ = {settings_.zone, settings_.zone.saving_at(seconds) != 0, length};
      }
    }
    const auto other = find_zone_name(rest_, settings_.locale);
    if (other && (!named_zone_ || other->length > named_zone_->length)) named_zone_ = other;
    if (named_zone_) rest_.remove_prefix(std::min(named_zone_->length, rest_.size()));
    return named_zone_.has_value();
  }

  std::optional<Timestamp> resolve() const {
    const Timestamp local = Timestamp::from_millis(parts_.local_millis(names_.weeks));
    Timestamp instant{local.seconds, nanos_.value_or(local.nanos)};
    Timestamp shown = local;
    if (offset_) {
      instant.seconds -= *offset_;
    } else if (named_zone_) {
      const Zone& zone = named_zone_->zone;
      const int64_t near = zone.from_local(local.seconds);
      instant.seconds -= zone.offset_at(near) - zone.saving_at(near);
      if (named_zone_->daylight) instant.seconds -= 3600;
    } else {
      instant.seconds = settings_.zone.from_local(local.seconds);
      shown.seconds = settings_.zone.to_local(instant.seconds);
    }
    if (!settings_.lenient && !parts_.agree_with(shown.millis(), names_.weeks)) return std::nullopt;
    return instant;
  }

  const std::vector<Item>& items_;
  const DateSettings& settings_;
  const DateSymbols& names_;
  std::string_view rest_;
  DateParts parts_;
  std::optional<int64_t> nanos_;
  std::optional<int64_t> offset_;
  std::optional<NamedZone> named_zone_;
  /// A year of two digits that is the first of the hundred, or else the one after the last.
  std::optional<Part> year_on_edge_;
};

/// Gives nothing for all but a plainly valid date, and leaves those to the Parser.
std::optional<Timestamp> DatePattern::parse_fixed(std::string_view text) const {
  if (slots_.empty() || text.size() != shape_.size()) return std::nullopt;
  for (const int place : plain_places_) {
    if (text[place] != shape_[place]) return std::nullopt;
  }
  std::array<int, kFixedLetters.size()> parts = {1970, 1, 1};
  for (const Slot& slot : slots_) {
    int value = 0;
    for (int i = slot.start; i < slot.start + slot.width; ++i) {
      if (!is_digit(text[i])) return std::nullopt;
      value = value * 10 + (text[i] - '0');
    }
    if (kFixedLetters[slot.part] == kFraction) value *= kPowersOfTen[9 - slot.width];
    parts[slot.part] = value;
  }
  const auto [year, month, day, hour, minute, second, millis, nanos] = parts;
  if (year < 1 || month < 1 || month > 12 || day < 1 || hour > 23 || minute > 59 || second > 59 ||
      (day > 28 && day > days_in_month(year, month))) {
    return std::nullopt;
  }
  const int64_t local =
      days_from_civil({year, month, day}) * kSecondsPerDay + hour * 3600 + minute * 60 + second;
  const int64_t seconds = settings_.zone.from_local(local);
  if (settings_.zone.to_local(seconds) != local) return std::nullopt;
  return Timestamp{seconds, nanos > 0 ? nanos : millis * 1'000'000};
}

std::optional<Timestamp> DatePattern::parse(std::string_view text) const {
  if (const auto quick = parse_fixed(text)) return quick;
  return Parser(*this, text).run();
}

}  // namespace decant
