#include "files/sheets/cell.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "values/digits.h"
#include "values/iso_8601.h"

namespace decant::files {
namespace {

using Kind = Cell::Kind;

// Serial numbers of 1970-01-01.
constexpr int64_t kEpochFrom1900 = 25'569;
constexpr int64_t kEpochFrom1904 = 24'107;
/// Excel counts a 29 February 1900, so the days before this one are off by one.
constexpr double kMarch1900 = 61;
constexpr double kYear10000 = 2'958'466;

std::string number_text(double number, size_t digits) {
  std::array<char, 64> buffer{};
  const double size = std::abs(number);
  const bool is_fixed = size == 0 || (size >= 1e-9 && size < 1e18);
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(buffer.begin(), std::to_chars(buffer.begin(), buffer.end(), number, format).ptr);
  if (text.size() < digits && std::ranges::all_of(text, is_digit)) {
    text.insert(0, digits - text.size(), '0');
  }
  return text;
}

std::string time_text(double days) {
  const int64_t millis = std::llround(days * kMillisPerDay);
  const int64_t seconds = millis / 1000;
  const std::string text =
      message("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  return millis % 1000 == 0 ? text : message("{}.{:03}", text, millis % 1000);
}

/// A format's first section in lower case, without its literal text, colours and conditions.
std::string symbols_of(std::string_view code) {
  std::string symbols;
  for (size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char symbol = code[at];
    if (symbol == '\\' || symbol == '_' || symbol == '*') {
      ++at;
    } else if (symbol == '"' || symbol == '[') {
      const size_t end = std::min(code.find(symbol == '[' ? ']' : '"', at + 1), code.size());
      const std::string_view inside = code.substr(at + 1, end - at - 1);
      const bool is_elapsed =
          symbol == '[' && inside.find_first_not_of("hmsHMS") == std::string_view::npos;
      if (is_elapsed) symbols += 'h';
      at = end;
    } else {
      symbols += symbol;
    }
  }
  return to_lower(symbols);
}

Kind built_in_kind(int id) {
  const auto within = [id](int first, int last) { return id >= first && id <= last; };
  if (within(18, 21) || within(45, 47)) return Kind::Time;
  // The last two ranges are those of East Asian versions.
  return within(14, 22) || within(27, 36) || within(50, 58) ? Kind::Date : Kind::Number;
}

}  // namespace

std::string Cell::plain_text() const {
  if (kind == Kind::Number && text.empty()) return number_text(number, digits);
  if (kind == Kind::Boolean) return number != 0 ? "true" : "false";
  if (kind == Kind::Time) return time_text(number);
  if (kind != Kind::Date) return text;
  static const Zone utc;
  Bytes printed;
  print_iso_8601(Timestamp::from_millis(millis), utc, IsoStyle::DateWherePossible, printed);
  return std::string(printed.view());
}

NumberLook NumberLook::of(int id, std::string_view code) {
  if (code.empty()) return {built_in_kind(id)};
  const std::string symbols = symbols_of(code);
  const auto has = [&](std::string_view any) {
    return symbols.find_first_of(any) != std::string::npos;
  };
  if (symbols.find_first_not_of('0') == std::string::npos) {
    return {Kind::Number, static_cast<uint8_t>(std::min<size_t>(symbols.size(), UINT8_MAX))};
  }
  // Some programs translate "General", as to "Standard".
  if (has("#?@") || symbols.find("standard") != std::string::npos) return {};
  if (has("yd")) return {Kind::Date};
  if (has("hs")) return {Kind::Time};
  return {has("m") && !has("0") ? Kind::Date : Kind::Number};
}

Cell NumberLook::cell(double number, bool from_1904) const {
  // Excel too shows no date for such a number.
  if (kind == Kind::Number || !(number >= 0 && number < kYear10000)) {
    return {.kind = Kind::Number, .digits = digits, .number = number};
  }
  const int64_t epoch = from_1904 ? kEpochFrom1904 : kEpochFrom1900 - (number < kMarch1900 ? 1 : 0);
  // No duration is as long as this, so a date is hidden behind the time.
  constexpr double kLongestDuration = 10'000;
  return {.kind = number < kLongestDuration ? kind : Kind::Date,
          .number = number,
          .millis = std::llround(number * kMillisPerDay) - epoch * kMillisPerDay};
}

std::optional<double> serial_of(int64_t local_millis, bool from_1904) {
  const int64_t millis =
      local_millis + (from_1904 ? kEpochFrom1904 : kEpochFrom1900) * kMillisPerDay;
  double serial = static_cast<double>(millis) / kMillisPerDay;
  if (!from_1904 && serial < kMarch1900) serial -= 1;
  if (serial < 1 || serial >= kYear10000) return std::nullopt;
  return serial;
}

std::optional<CellPlace> CellPlace::parse(std::string_view text) {
  if (text.starts_with('$')) text.remove_prefix(1);
  int column = 0;
  while (!text.empty() && column <= kMostColumns) {
    const int letter = (text.front() | ' ') - 'a';
    if (letter < 0 || letter >= 26) break;
    column = column * 26 + letter + 1;
    text.remove_prefix(1);
  }
  if (text.starts_with('$')) text.remove_prefix(1);
  int64_t row = 0;
  const char* end = std::from_chars(text.begin(), text.end(), row).ptr;
  if (end != text.end() || row < 1 || column < 1 || column > kMostColumns) return std::nullopt;
  return CellPlace{row - 1, column - 1};
}

std::string CellPlace::name() const { return column_name(column) + std::to_string(row + 1); }

std::string column_name(int column) {
  const std::string last(1, static_cast<char>('A' + column % 26));
  return column < 26 ? last : column_name(column / 26 - 1) + last;
}

}  // namespace decant::files
