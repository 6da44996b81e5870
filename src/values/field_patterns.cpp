#include "values/field_patterns.h"

#include "base/diagnostic.h"
#include "values/conversion.h"
#include "values/decimal.h"
#include "values/unicode.h"

namespace decant {
namespace {

std::string default_mask(Type type, const Conventions& conventions) {
  const std::string& chosen = conventions.default_masks[static_cast<size_t>(type)];
  if (!chosen.empty()) return chosen;
  switch (type) {
    case Type::Integer:
      return "####0;-####0";
    case Type::Number:
      return "####0.0#########;-####0.0#########";
    case Type::BigNumber:
      return "######0.0###################;-######0.0###################";
    case Type::Date:
      return "yyyy/MM/dd HH:mm:ss.SSS";
    case Type::Timestamp:
      return "yyyy/MM/dd HH:mm:ss.SSSSSSSSS";
    default:
      return "";
  }
}

/// Kettle pads a number that has a length and no mask with zeros, behind a blank or a minus sign.
std::string zero_padded_mask(Type type, int length, int precision) {
  if (length > kMostDecimalDigits) {
    throw Error("bad_pattern", "a number cannot be padded to a length of {}", length)
        .help("give the field a format, or a smaller length");
  }
  std::string digits(length, '0');
  if (type != Type::Integer && precision < 0) {
    digits += ".00";
  } else if (type != Type::Integer) {
    digits += '0';
    if (precision <= length) digits[length - precision] = '.';
  }
  // Kettle counts the blank as a place, so the point can take that too.
  const bool point_first = type != Type::Integer && precision == length + 1;
  return (point_first ? "." : " ") + digits + ";-" + digits;
}

/// Kettle uses only the first character of a decimal or grouping symbol.
std::string first_character(const std::string& text) {
  size_t length = 0;
  next_character(text, length);
  return text.substr(0, length);
}

}  // namespace

Field make_field(std::string name, Type type, const Conventions& conventions) {
  Field field{std::move(name), type};
  if (!conventions.kettle || !is_numeric(type)) return field;
  field.format.mask = default_mask(type, conventions);
  if (type == Type::BigNumber) field.format.decimal = ".";
  return field;
}

std::string printing_mask(const Field& field, const Conventions& conventions) {
  const Format& format = field.format;
  if (!format.mask.empty() || !conventions.kettle) return format.mask;
  if (is_numeric(field.type) && format.length > 0) {
    return zero_padded_mask(field.type, format.length, format.precision);
  }
  return default_mask(field.type, conventions);
}

std::string parsing_mask(const Field& field, const Conventions& conventions) {
  if (!field.format.mask.empty() || !conventions.kettle) return field.format.mask;
  // Kettle reads through a String field, which has no default and so gets Java's own.
  return is_numeric(field.type) ? "#,##0.###" : default_mask(field.type, conventions);
}

NumberSymbols number_symbols(const Format& format, const Conventions& conventions) {
  NumberSymbols symbols = NumberSymbols::of(conventions.locale);
  if (!format.decimal.empty()) symbols.decimal = first_character(format.decimal);
  if (!format.grouping.empty()) symbols.grouping = first_character(format.grouping);
  if (!format.currency.empty()) symbols.currency = format.currency;
  if (!conventions.kettle) symbols.money_decimal = symbols.decimal;
  return symbols;
}

DateSettings date_settings(const Field& field, const Conventions& conventions) {
  const Format& format = field.format;
  return {.zone = Zone(format.zone.empty() ? conventions.zone : format.zone),
          .locale = format.locale.empty() ? conventions.locale : format.locale,
          .lenient = format.lenient_date,
          .whole_text = !conventions.kettle,
          .fractions = field.type == Type::Timestamp || !conventions.kettle};
}

const std::string& charset_of(const Format& format, const Conventions& conventions) {
  return format.charset.empty() ? conventions.charset : format.charset;
}

}  // namespace decant
