#include "expr/formula/item.h"

#include "values/text_order.h"

namespace decant::expr::formula {
namespace {

using Kind = Item::Kind;

/// Beyond these many days from day 0, milliseconds could overflow.
constexpr int64_t kMostDays = 1'000'000'000;

constexpr std::string_view kKettlePrinted[] = {"EEEE, MMMM d, yyyy h:mm:ss a z",
                                               "EEEE, MMMM d, yyyy", "h:mm:ss a"};
constexpr std::string_view kIsoPrinted[] = {"yyyy-MM-dd'T'HH:mm:ss", "yyyy-MM-dd", "HH:mm:ss"};
constexpr std::string_view kAmericanDates[] = {"MMMM d, yyyy h:mm:ss a z",
                                               "MMM d, yyyy h:mm:ss a",
                                               "M/d/yy h:mm a",
                                               "MMM d, yyyy",
                                               "M/d/yy",
                                               "h:mm a"};
constexpr std::string_view kIsoDates[] = {"yyyy-MM-dd", "yyyy-MM-dd HH:mm:ss",
                                          "yyyy-MM-dd'T'HH:mm:ss.SSSZ", "HH:mm:ss", "HH:mm"};
constexpr std::string_view kIsoFractions[] = {"yyyy-MM-dd HH:mm:ss.SSSSSSSSS",
                                              "yyyy-MM-dd'T'HH:mm:ss.SSSSSSSSS"};

std::string fraction_text(int64_t nanos) {
  if (nanos == 0) return "";
  const std::string digits = message(".{:09}", nanos);
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

bool counts_as_number(const Item& item) {
  return item.is_number() || (!item.untyped && (item.is_time() || item.kind == Kind::Logical));
}

bool is_typed_text(const Item& item) { return item.kind == Kind::Text && !item.untyped; }

}  // namespace

Item Item::of_array(std::vector<Item> items) {
  std::vector<Item> flat;
  for (Item& item : items) {
    if (item.items) {
      flat.insert(flat.end(), item.items->begin(), item.items->end());
    } else {
      flat.push_back(std::move(item));
    }
  }
  return {.kind = Kind::Array, .items = std::make_shared<const std::vector<Item>>(std::move(flat))};
}

Timestamp Item::instant() const {
  Timestamp at = Timestamp::from_millis(integer);
  at.nanos += nanos;
  return at;
}

Rules::Rules(const Conventions& conventions)
    : conventions_(conventions),
      zone_(conventions.zone),
      day_zero_(
          days_from_civil(conventions.kettle ? CivilDate{1900, 1, 1} : CivilDate{1899, 12, 30})),
      java_date_("EEE MMM dd HH:mm:ss zzz yyyy", {zone_}) {
  const DateSettings strict{.zone = zone_, .whole_text = true};
  for (const std::string_view mask : kettle() ? kKettlePrinted : kIsoPrinted)
    printed_dates_.emplace_back(mask, strict);
  for (const std::string_view mask : kIsoDates) read_dates_.emplace_back(mask, strict);
  read_dates_.insert(read_dates_.end(), printed_dates_.begin(), printed_dates_.end());
  if (!kettle()) {
    const DateSettings fine{.zone = zone_, .whole_text = true, .fractions = true};
    for (const std::string_view mask : kIsoFractions) read_dates_.emplace_back(mask, fine);
    return;
  }
  for (const std::string_view mask : kAmericanDates) read_dates_.emplace_back(mask, strict);
  for (const std::string& locale : {conventions.locale, std::string("en_US")}) {
    for (const std::string_view mask : {"#0.#", "¤#,##0.00;(¤#,##0.00)", "#,##0.###", "#,##0%"}) {
      read_numbers_.emplace_back(mask, NumberSymbols::of(locale));
    }
  }
}

std::string Rules::java_text(const Item& item) const {
  switch (item.kind) {
    case Kind::Exact:
      return item.number.text();
    case Kind::Real:
      return decant::java_text(item.real);
    case Kind::Logical:
      return item.integer != 0 ? "true" : "false";
    case Kind::DateTime:
    case Kind::Date:
    case Kind::Time:
      return kettle() ? java_date_.print(Timestamp::from_millis(item.integer)) : text(item);
    case Kind::Array: {
      std::vector<std::string> texts;
      for (const Item& each : *item.items) texts.push_back(java_text(each));
      return join(texts, ", ");
    }
    default:
      return item.text;
  }
}

std::string Rules::text(const Item& item) const {
  if (!item.untyped && item.kind == Kind::Logical) return item.integer != 0 ? "TRUE" : "FALSE";
  if (item.untyped || !item.is_time()) return java_text(item);
  const int form = static_cast<int>(item.kind) - static_cast<int>(Kind::DateTime);
  const Timestamp at = item.instant();
  return printed_dates_[form].print(at) + (kettle() ? "" : fraction_text(at.nanos));
}

Number Rules::days_of(LocalTime time) const {
  const int64_t millis = time.millis - day_zero_ * kMillisPerDay;
  if (!kettle()) {
    const Number exact = time.nanos == 0 ? Number(millis) : Number(millis) + Number(time.nanos, 6);
    return exact / Number(kMillisPerDay);
  }
  return Number(
      Decimal(millis).divided_to_scale(Decimal(kMillisPerDay), kDivisionScale, Rounding::HalfUp));
}

std::optional<Number> Rules::read_number(std::string_view text) const {
  if (text.find_first_of("0123456789") == std::string::npos) return std::nullopt;
  if (auto plain = Number::parse(text)) return plain;
  for (const DatePattern& pattern : read_dates_) {
    if (const auto instant = pattern.parse(text))
      return days_of(local_time(Item::of_instant(*instant)));
  }
  for (const NumberPattern& pattern : read_numbers_) {
    if (const auto digits = pattern.parse_decimal(text)) return Number::parse(*digits);
  }
  return std::nullopt;
}

std::optional<Number> Rules::try_number(const Item& item) const {
  switch (item.kind) {
    case Kind::Exact:
      return item.number;
    case Kind::Real:
      return Number::of_double(item.real);
    case Kind::Logical:
      return Number(item.integer);
    case Kind::DateTime:
      return days_of(local_time(item));
    case Kind::Date:
      return Number(floor_divide(local_time(item).millis, kMillisPerDay) - day_zero_);
    case Kind::Time:
      return days_of({local_time(item).millis + day_zero_ * kMillisPerDay, item.nanos});
    case Kind::Text:
      return read_number(item.text);
    default:
      return std::nullopt;
  }
}

Number Rules::number(const Item& item) const {
  if (auto number = try_number(item)) return *std::move(number);
  throw Error("bad_value", "{} is neither a number nor a date", quoted_value(text(item)));
}

bool Rules::logical(const Item& item) const {
  if (item.kind == Kind::Logical) return item.integer != 0;
  if (item.kind == Kind::Text && equals_ignoring_case(item.text, "true")) return true;
  // To LibFormula no field's number is true, and 0.0 is not 0.
  if (item.untyped || item.is_absent() || item.is_time()) return false;
  if (item.is_number()) return number(item).sign() != 0 || (kettle() && number(item).scale() != 0);
  if (equals_ignoring_case(item.text, "false")) return false;
  throw Error("bad_value", "{} is neither true nor false", quoted_value(text(item)));
}

LocalTime Rules::local_time(const Item& item) const {
  if (item.is_time()) {
    const int64_t offset = zone_.offset_at(floor_divide(item.integer, 1000));
    return {item.integer + offset * 1000, item.nanos};
  }
  const Number days = number(item);
  if (std::abs(days.to_double()) > kMostDays)
    throw Error("bad_value", "{} is too far away for a date", days.text());
  // A text spells its fraction exactly.
  const bool is_fine =
      counts_nanoseconds_ || (!kettle() && item.kind == Kind::Text && !Number::parse(item.text));
  const Number exact = days * Number(kMillisPerDay) + Number(5, is_fine ? 7 : 1);
  const Number millis = exact.whole();
  return {*millis.to_integer() + day_zero_ * kMillisPerDay,
          is_fine ? *((exact - millis) * Number(kNanosPerMilli)).to_integer() : 0};
}

Item Rules::time_at(LocalTime time, Kind kind) const {
  const int64_t midnight = floor_divide(time.millis, kMillisPerDay) * kMillisPerDay;
  if (kind == Kind::Date) time = {midnight};
  if (kind == Kind::Time) time.millis -= midnight;
  const int64_t seconds = floor_divide(time.millis, 1000);
  return {.kind = kind,
          .integer = time.millis + (zone_.from_local(seconds) - seconds) * 1000,
          .nanos = time.nanos};
}

std::optional<int> Rules::compare_as_numbers(const Item& left, const Item& right) const {
  if (left.kind == Kind::Exact && right.kind == Kind::Exact)
    return left.number.compare(right.number);
  if (!counts_as_number(left) && !counts_as_number(right)) return std::nullopt;
  const std::optional<Number> one = try_number(left);
  const std::optional<Number> two = try_number(right);
  return one && two ? std::optional(one->compare(*two)) : std::nullopt;
}

bool Rules::equal(const Item& left, const Item& right) const {
  if (left.kind == right.kind && left.kind != Kind::Array) return compare(left, right) == 0;
  if (const auto order = compare_as_numbers(left, right)) return *order == 0;
  return (is_typed_text(left) || is_typed_text(right)) && text(left) == text(right);
}

int Rules::compare(const Item& left, const Item& right) const {
  const auto order_of = [](auto one, auto two) { return int{one > two} - int{one < two}; };
  if (left.kind == Kind::Text && right.kind == Kind::Text)
    return compare_utf16(left.text, right.text);
  if (left.kind == Kind::Real && right.kind == Kind::Real) return order_of(left.real, right.real);
  if (left.is_time() && right.is_time()) return order_of(left.instant(), right.instant());
  if (const auto order = compare_as_numbers(left, right)) return *order;
  return compare_utf16(text(left), text(right));
}

}  // namespace decant::expr::formula
