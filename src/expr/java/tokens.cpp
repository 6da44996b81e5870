#include "expr/java/tokens.h"

#include <charconv>

#include "values/digits.h"
#include "values/unicode.h"

namespace decant::expr::java {
namespace {

using Sort = Token::Sort;

constexpr std::string_view kLongSymbols[] = {
    ">>>", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--"};

bool is_name_part(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || is_digit(byte) ||
         byte == '_' || byte == '$' || (byte & 0x80) != 0;
}

void skip_blanks(std::string_view& rest) {
  while (!rest.empty()) {
    size_t length = static_cast<unsigned char>(rest[0]) <= ' ' ? 1 : 0;
    if (rest.starts_with("//")) length = std::min(rest.find('\n'), rest.size());
    if (rest.starts_with("/*") && rest.find("*/", 2) != std::string::npos)
      length = rest.find("*/", 2) + 2;
    if (length == 0) return;
    rest.remove_prefix(length);
  }
}

/// After its backslash.
char16_t read_escape(std::string_view& rest) {
  if (const size_t place = std::string_view("btnfr\"'\\").find(rest.substr(0, 1));
      !rest.empty() && place != std::string::npos) {
    rest.remove_prefix(1);
    return u"\b\t\n\f\r\"'\\"[place];
  }
  const bool is_hex = rest.starts_with('u');
  const std::string_view digits = is_hex ? rest.substr(1, 4) : rest.substr(0, rest < "4" ? 3 : 2);
  uint16_t unit = 0;
  const char* end = std::from_chars(digits.begin(), digits.end(), unit, is_hex ? 16 : 8).ptr;
  if (is_hex ? end - digits.begin() != 4 : end == digits.begin()) {
    throw Error("bad_expression", "Java has no escape at {}",
                quoted_value("\\" + std::string(rest)))
        .help(R"(write \\ for a backslash)");
  }
  rest.remove_prefix(end - rest.begin());
  return unit;
}

Datum read_quoted(std::string_view& rest) {
  const std::string_view whole = rest;
  const char quote = rest[0];
  std::u16string units;
  for (rest.remove_prefix(1);; units += read_escape(rest)) {
    const size_t end = rest.find_first_of(std::string{quote, '\\'});
    if (end == std::string::npos)
      throw Error("bad_expression", "{} has no closing quote", quoted_value(whole));
    units += to_utf16(rest.substr(0, end));
    const bool closes = rest[end] == quote;
    rest.remove_prefix(end + 1);
    if (closes) break;
  }
  if (quote == '"') return Datum::of_text(to_utf8(units));
  if (units.size() == 1) return Datum::of_integer(units[0], Kind::Char);
  throw Error("bad_expression", "'{}' is not one character", to_utf8(units))
      .help("a text has double quotes");
}

std::optional<Datum> whole_number(std::string_view digits) {
  const Kind kind = digits.ends_with('l') ? Kind::Long : Kind::Int;
  if (kind == Kind::Long) digits.remove_suffix(1);
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x") || digits.starts_with("0b")) {
    base = digits[1] == 'x' ? 16 : 2;
    digits.remove_prefix(2);
  }
  uint64_t value = 0;
  const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), value, base);
  const uint64_t all_bits = kind == Kind::Long ? UINT64_MAX : UINT32_MAX;
  if (problem != std::errc() || end != digits.end() ||
      value > (base == 10 ? all_bits / 2 + 1 : all_bits))
    return std::nullopt;
  return cast_number(Datum::of_long(static_cast<int64_t>(value)), kind);
}

std::optional<Datum> real_number(std::string_view digits) {
  const Kind kind = digits.ends_with('f') ? Kind::Float : Kind::Double;
  if (digits.ends_with('f') || digits.ends_with('d')) digits.remove_suffix(1);
  double value = 0;
  const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), value);
  if (problem != std::errc() || end != digits.end()) return std::nullopt;
  return cast_number(Datum::of_double(value), kind);
}

Datum read_number(std::string_view& rest) {
  const bool is_hex = rest.starts_with("0x") || rest.starts_with("0X");
  std::string digits;
  for (; !rest.empty(); rest.remove_prefix(1)) {
    const bool is_exponent_sign =
        !is_hex && digits.ends_with('e') && (rest[0] == '+' || rest[0] == '-');
    if (!is_name_part(rest[0]) && rest[0] != '.' && !is_exponent_sign) break;
    if (rest[0] != '_') digits += to_lower(rest.substr(0, 1));
  }
  const bool is_real = !is_hex && digits.find_first_of(".efd") != std::string::npos;
  if (auto number = is_real ? real_number(digits) : whole_number(digits)) return *std::move(number);
  throw Error("bad_expression", "{} is not a number that Java can hold", digits)
      .help("a long ends in L");
}

Token read_token(std::string_view& rest) {
  if (rest[0] == '"' || rest[0] == '\'') return {.sort = Sort::Literal, .value = read_quoted(rest)};
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1])))
    return {.sort = Sort::Literal, .value = read_number(rest)};
  size_t length = 0;
  while (length < rest.size() && is_name_part(rest[length])) ++length;
  const std::string_view name = rest.substr(0, length);
  for (const std::string_view symbol : kLongSymbols) {
    if (length == 0 && rest.starts_with(symbol)) length = symbol.size();
  }
  rest.remove_prefix(std::max<size_t>(length, 1));
  if (name == "true" || name == "false")
    return {.sort = Sort::Literal, .value = Datum::of_boolean(name == "true")};
  if (name == "null") return {Sort::Literal};
  return {name.empty() ? Sort::Symbol : Sort::Name};
}

}  // namespace

std::vector<Token> tokens_of(std::string_view source) {
  std::vector<Token> tokens;
  for (skip_blanks(source); !source.empty(); skip_blanks(source)) {
    const char* start = source.data();
    tokens.push_back(read_token(source));
    tokens.back().text = {start, source.data()};
  }
  tokens.emplace_back();
  return tokens;
}

}  // namespace decant::expr::java
