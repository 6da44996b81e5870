#include "files/table/number_spelling.h"

#include "values/digits.h"

namespace decant::files {
namespace {

constexpr size_t kGroup = 3;

size_t take_digits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  text.remove_prefix(count);
  return count;
}

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

bool take_grouping(std::string_view& text, char point) {
  return take(text, point == '.' ? "," : ".") || take(text, " ") || take(text, "'") ||
         take(text, "\u00A0") || take(text, "\u202F");
}

}  // namespace

std::optional<NumberSpelling> NumberSpelling::of(std::string_view text, char point) {
  take(text, "-");
  const bool starts_with_zero = text.starts_with('0');
  NumberSpelling number{take_digits(text)};
  if (number.whole_digits == 0 || (starts_with_zero && number.whole_digits > 1)) return {};
  const bool may_group = !starts_with_zero && number.whole_digits <= kGroup;
  while (may_group && !text.empty() && take_grouping(text, point)) {
    if (take_digits(text) != kGroup) return {};
    number.whole_digits += kGroup;
    number.grouped = true;
  }
  if (take(text, {&point, 1})) {
    number.scale = take_digits(text);
    if (number.scale == 0) return {};
  }
  if (take(text, "e") || take(text, "E")) {
    number.has_exponent = true;
    if (!take(text, "-")) take(text, "+");
    if (take_digits(text) == 0) return {};
  }
  if (!text.empty()) return {};
  return number;
}

std::string plain_number(std::string_view text, char point) {
  std::string plain;
  for (const char byte : text) {
    if (byte == point) {
      plain += '.';
    } else if (is_digit(byte) || std::string_view("+-eE").find(byte) != std::string_view::npos) {
      plain += byte;
    }
  }
  return plain;
}

}  // namespace decant::files
