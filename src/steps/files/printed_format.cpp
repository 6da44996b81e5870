#include "steps/files/printed_format.h"

#include "values/conversion.h"

namespace decant {

Format kettle_format(Format format, const Format& listed) {
  if (!listed.mask.empty()) format.mask = listed.mask;
  format.length = listed.length;
  format.precision = listed.precision;
  format.decimal = listed.decimal;
  format.grouping = listed.grouping;
  format.currency = listed.currency;
  format.trim = listed.trim;
  format.pad = true;
  return format;
}

Format overridden(Format format, const Format& listed) {
  if (!listed.mask.empty()) format.mask = listed.mask;
  if (listed.length >= 0) format.length = listed.length;
  if (listed.precision >= 0) format.precision = listed.precision;
  if (!listed.decimal.empty()) format.decimal = listed.decimal;
  if (!listed.grouping.empty()) format.grouping = listed.grouping;
  if (!listed.currency.empty()) format.currency = listed.currency;
  if (listed.trim != Trim::None) format.trim = listed.trim;
  return format;
}

bool keeps_lazy_text(const Field& field, const std::string& charset, bool step_names_charset) {
  if (!field.lazy) return false;
  const Format& read = field.lazy->from().format;
  const Format& format = field.format;
  if (field.type == Type::String) {
    return format.trim == Trim::None && format.length < 0 && format.charset.empty() &&
           !step_names_charset;
  }
  // Kettle looks at a new trim setting only when it then finds the same character set.
  if ((read.charset == charset ? format.trim : read.trim) != Trim::None) return false;
  if (field.type == Type::Boolean) return read.trim == Trim::None;
  if (is_temporal(field.type)) return format.mask == read.mask;
  if (field.type != Type::Number && field.type != Type::BigNumber) return false;
  const auto point = [](const Format& of) { return of.decimal.empty() ? "." : of.decimal; };
  return format.length == -1 && format.precision == -1 && !format.mask.empty() &&
         format.mask == read.mask && !format.grouping.empty() && format.grouping == read.grouping &&
         point(format) == point(read) && (format.currency.empty() || format.currency == "$");
}

}  // namespace decant
