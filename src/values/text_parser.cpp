#include <algorithm>
#include <cmath>

#include "base/hex.h"
#include "base/number_text.h"
#include "values/conversion.h"
#include "values/decimal.h"
#include "values/field_patterns.h"
#include "values/iso_8601.h"
#include "values/unicode.h"

namespace decant {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return equals_ignoring_case(text, word); });
}

/// The whole text in plain or exponent form, with either sign.
template <typename T>
std::optional<T> read_strictly(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return read_whole<T>(text);
}

std::optional<int64_t> whole_value(const std::optional<Decimal>& number) {
  const auto whole = number ? number->to_integer() : std::nullopt;
  return whole && number->compare(Decimal(*whole)) == 0 ? whole : std::nullopt;
}

}  // namespace

struct TextParser::Plan {
  Plan(const Field& field, const Conventions& conventions);

  std::optional<int64_t> integer(std::string_view text) const;
  std::optional<double> number(std::string_view text) const;
  std::optional<std::string> decimal(std::string_view text) const;
  std::optional<Timestamp> instant(std::string_view text) const;
  std::optional<bool> boolean(std::string_view text) const;
  std::string binary(std::string_view text) const;

  Type type;
  bool kettle;
  bool lenient;
  std::string mask;
  bool has_own_mask;
  std::string charset;
  Zone zone;  ///< Of a time that is not read by a mask.
  std::optional<NumberPattern> numbers;
  std::optional<DatePattern> dates;
};

TextParser::Plan::Plan(const Field& field, const Conventions& conventions)
    : type(field.type),
      kettle(conventions.kettle),
      lenient(field.format.lenient_number || conventions.lenient_numbers),
      mask(parsing_mask(field, conventions)),
      has_own_mask(!field.format.mask.empty()),
      charset(charset_of(field.format, conventions)) {
  const Format& format = field.format;
  if (is_temporal(type)) {
    const DateSettings settings = date_settings(field, conventions);
    zone = kettle ? Zone(conventions.zone) : settings.zone;
    if (!mask.empty()) dates.emplace(mask, settings);
  } else if (is_numeric(type)) {
    const bool other_point = !format.decimal.empty() && format.decimal != ".";
    if (mask.empty() && !format.grouping.empty()) mask = "#,##0.#";
    if (mask.empty() && (other_point || lenient)) mask = "0.#";
    if (!mask.empty()) numbers.emplace(mask, number_symbols(format, conventions));
  }
}

std::optional<int64_t> TextParser::Plan::integer(std::string_view text) const {
  if (kettle) return numbers->parse_integer(text, lenient);
  if (!numbers || numbers->reads_plain_numbers()) {
    if (const auto quick = read_short_integer(text)) return quick;
  }
  if (!numbers) return whole_value(Decimal::parse(text));
  const auto digits = numbers->parse_decimal(text, lenient);
  return digits ? whole_value(Decimal(*digits)) : std::nullopt;
}

std::optional<double> TextParser::Plan::number(std::string_view text) const {
  if (numbers) return numbers->parse_number(text, lenient);
  if (const auto quick = read_short_number(text, '.')) return quick;
  return read_strictly<double>(text);
}

std::optional<std::string> TextParser::Plan::decimal(std::string_view text) const {
  if (numbers) {
    if (auto digits = numbers->parse_decimal(text, lenient)) return digits;
  }
  if (!kettle && is_nan_or_infinity(text)) {
    return std::string(text);
  }
  // Where the mask fails, Kettle tries Java's own form.
  const auto value = kettle || !numbers ? Decimal::parse(text) : std::nullopt;
  if (!value) return std::nullopt;
  return value->text();
}

std::optional<Timestamp> TextParser::Plan::instant(std::string_view text) const {
  if (!dates) return parse_iso_8601(text, zone);
  // Kettle tries this form before the mask, and in the default zone.
  if (kettle && type == Type::Timestamp) {
    if (const auto value = parse_jdbc_timestamp(text, zone)) return value;
  }
  return dates->parse(text);
}

std::optional<bool> TextParser::Plan::boolean(std::string_view text) const {
  if (is_one_of(text, {"y", "true", "yes", "1"})) return true;
  if (kettle || is_one_of(text, {"n", "false", "no", "0", "f"})) return false;
  if (is_one_of(text, {"t"})) return true;
  return std::nullopt;
}

std::string TextParser::Plan::binary(std::string_view text) const {
  if (auto bytes = kettle ? std::nullopt
                          : (text.starts_with("\\x") ? bytes_of_hex(text.substr(2)) : std::nullopt))
    return std::move(*bytes);
  return charset == "UTF-8" ? std::string(text) : encode_text(text, charset);
}

TextParser::TextParser(const Field& field, const Conventions& conventions)
    : plan_(std::make_shared<const Plan>(field, conventions)) {}

bool TextParser::append(std::string_view text, ColumnBuilder& column) const {
  const Plan& plan = *plan_;
  if (text.empty() && plan.type != Type::String) {
    column.append_null();
    return true;
  }
  switch (plan.type) {
    case Type::String:
      column.append_text(text);
      return true;
    case Type::Integer: {
      const auto value = plan.integer(text);
      if (value) column.append_integer(*value);
      return value.has_value();
    }
    case Type::Number: {
      const auto value = plan.number(text);
      if (value) column.append_number(*value);
      return value.has_value();
    }
    case Type::BigNumber: {
      if ((!plan.numbers || plan.numbers->reads_plain_numbers()) && is_plain_decimal(text)) {
        column.append_text(text);
        return true;
      }
      const auto value = plan.decimal(text);
      if (value) column.append_text(*value);
      return value.has_value();
    }
    case Type::Date: {
      const auto value = plan.instant(text);
      if (!value || value->nanos % 1'000'000 != 0) return false;
      column.append_integer(value->millis());
      return true;
    }
    case Type::Timestamp: {
      const auto value = plan.instant(text);
      if (value) column.append_timestamp(*value);
      return value.has_value();
    }
    case Type::Boolean: {
      const auto value = plan.boolean(text);
      if (value) column.append_boolean(*value);
      return value.has_value();
    }
    case Type::Binary:
      column.append_text(plan.binary(text));
      return true;
  }
  return false;
}

Value TextParser::parse(std::string_view text) const {
  ColumnBuilder column(plan_->type, 1);
  if (!append(text, column)) throw Error("bad_value", "{}", problem(text));
  return column.finish().value(0);
}

std::string TextParser::problem(std::string_view text) const {
  const Plan& plan = *plan_;
  const std::string value = quoted_value(text);
  if (plan.type == Type::Boolean) return value + " is not true, false, yes, no, y, n, t, f, 1 or 0";
  if (is_temporal(plan.type)) {
    if (plan.instant(text))
      return value + " is finer than a date's milliseconds; make it a timestamp";
    const std::string_view kind = plan.type == Type::Date ? "date" : "timestamp";
    if (plan.dates) return message("{} is not a {} in the format {}", value, kind, plan.mask);
    return message("{} is not a {} like 2015-10-22 or 2015-10-22T13:45:00", value, kind);
  }
  if (const auto number = plan.number(text); number && !std::isnan(*number)) {
    if (plan.type == Type::BigNumber) {
      return message("{} has more than {} digits", value, with_commas(kMostDecimalDigits));
    }
    if (std::fabs(*number) >= 0x1p63) return value + " is too large for an Integer";
  }
  return message("{} is not {}{}", value, plan.type == Type::Integer ? "an integer" : "a number",
                 plan.has_own_mask ? " in the format " + plan.mask : "");
}

}  // namespace decant
