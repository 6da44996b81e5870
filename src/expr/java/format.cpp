#include <cmath>

#include "expr/java/member.h"
#include "expr/java_strings.h"
#include "files/regex.h"
#include "values/locale_symbols.h"
#include "values/unicode.h"

namespace decant::expr::java {
namespace {

struct Specifier {
  std::string_view flags;
  size_t width = 0;
  std::optional<int64_t> precision;
  char conversion = 0;

  bool has(char flag) const { return flags.find(flag) != std::string::npos; }
};

Error misfit(const Specifier& specifier, const Datum& datum) {
  return thrown("IllegalFormatException",
                message("decant cannot format a {} by %{}", JavaType{datum.kind, true}.name(),
                        specifier.conversion));
}

std::string number_text(const Decimal& number, bool negative, const Specifier& specifier,
                        const NumberSymbols& symbols) {
  std::string digits = number.abs().text();
  const size_t point = std::min(digits.find('.'), digits.size());
  if (point < digits.size()) digits.replace(point, 1, symbols.decimal);
  for (size_t place = point; specifier.has(',') && place > 3; place -= 3)
    digits.insert(place - 3, symbols.grouping);
  std::string sign = specifier.has('+') ? "+" : (specifier.has(' ') ? " " : "");
  if (negative) sign = specifier.has('(') ? "(" : "-";
  if (sign == "(") digits += ')';
  const size_t length = sign.size() + java_length(digits);
  return sign +
         repeated("0",
                  specifier.has('0') ? specifier.width - std::min(specifier.width, length) : 0) +
         digits;
}

std::string converted(const Specifier& specifier, const Datum& datum, const std::string& locale,
                      const Machine& machine) {
  const char conversion = to_lower({&specifier.conversion, 1})[0];
  const bool is_whole = is_integral(datum.kind) && datum.kind != Kind::Char;
  const bool is_real = datum.kind == Kind::Double || datum.kind == Kind::Float;
  if (conversion == 'b' && datum.kind != Kind::Boolean) return datum.is_null() ? "false" : "true";
  if (conversion == 's' || conversion == 'b' || datum.is_null()) {
    return java_slice(to_text(datum, machine), 0, specifier.precision.value_or(INT64_MAX));
  }
  if (conversion == 'c' && is_integral(datum.kind))
    return to_text(cast_number(datum, Kind::Char), machine);
  if (conversion == 'd' && is_whole)
    return number_text(Decimal(datum.integer), datum.integer < 0, specifier,
                       NumberSymbols::of(locale));
  if (conversion == 'x' && is_whole) {
    const uint64_t mask =
        datum.kind == Kind::Long ? UINT64_MAX : (datum.kind == Kind::Byte ? UINT8_MAX : UINT32_MAX);
    return message("{:0{}x}", static_cast<uint64_t>(datum.integer) & mask,
                   specifier.has('0') ? specifier.width : 0);
  }
  if (conversion != 'f' || (!is_real && !datum.decimal)) throw misfit(specifier, datum);
  if (!std::isfinite(datum.real)) return to_text(datum, machine);
  const Decimal number = is_real ? Decimal::of_number(datum.real) : *datum.decimal;
  return number_text(number.with_scale(specifier.precision.value_or(6), Rounding::HalfUp),
                     number.sign() < 0 || std::signbit(datum.real), specifier,
                     NumberSymbols::of(locale));
}

}  // namespace

Datum formatted(const Arguments& in) {
  static const files::Regex specifiers(
      R"(%(?:(\d{1,6})\$)?([-+ 0,(]*)(\d{1,6})?(?:\.(\d{1,6}))?(.?))");
  const size_t first = in[0].kind == Kind::Locale ? 1 : 0;
  const std::string& locale = first == 1 ? in.text(0) : in.machine.locale;
  std::string_view rest = in.text(first);
  std::string out;
  int64_t used = 0;
  for (files::Regex::Groups groups; specifiers.find(rest, 0, groups);) {
    out.append(rest.data(), groups[0]->data());
    rest = {groups[0]->data() + groups[0]->size(), rest.data() + rest.size()};
    const auto number = [&](size_t group) { return parse_integer(groups[group].value_or("")); };
    const Specifier specifier{*groups[2], static_cast<size_t>(number(3).value_or(0)), number(4),
                              groups[5]->empty() ? '?' : groups[5]->front()};
    if (specifier.conversion == '%' || specifier.conversion == 'n') {
      out += specifier.conversion == 'n' ? '\n' : '%';
      continue;
    }
    const size_t index = first + (groups[1] ? *number(1) : ++used);
    if (index >= in.size())
      throw thrown("MissingFormatArgumentException",
                   message("nothing is given for {}", *groups[0]));
    std::string text = converted(specifier, in[index], locale, in.machine);
    if (specifier.conversion < 'a') text = in_case(text, LetterCase::Upper, locale);
    const std::string padding(specifier.width - std::min(specifier.width, java_length(text)), ' ');
    out += specifier.has('-') ? text + padding : padding + text;
  }
  return Datum::of_text(out.append(rest));
}

}  // namespace decant::expr::java
