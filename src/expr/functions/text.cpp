#include <unicode/uchar.h>

#include "expr/functions/family.h"
#include "expr/java_strings.h"
#include "values/unicode.h"

namespace decant::expr {
namespace {

template <LetterCase kCase>
Kernel with_case(const Call& call) {
  return taking_texts(call,
                      changing_text([locale = call.conventions.locale](std::string_view text) {
                        return in_case(text, kCase, locale);
                      }));
}

/// A word ends at anything but a letter, a digit or an underscore, so "o'neil" gives "O'Neil".
std::string with_capitals(std::string_view text) {
  Bytes out;
  bool in_word = false;
  for (size_t i = 0; i < text.size();) {
    const auto character = static_cast<UChar32>(next_character(text, i));
    append_character(in_word ? u_tolower(character) : u_toupper(character), out);
    in_word = u_isalnum(character) || character == '_';
  }
  return std::string(out.view());
}

Kernel capitalize(const Call& call) { return taking_texts(call, changing_text(with_capitals)); }

template <char... kBytes>
Kernel without(const Call& call) {
  return taking_texts(call, changing_text([](std::string_view text) {
                        std::string rest(text);
                        std::erase_if(rest, [](char byte) { return ((byte == kBytes) || ...); });
                        return rest;
                      }));
}

/// Kettle gives NULL for an empty text, though not for an empty result.
template <bool kKeepsDigits>
Kernel sifted(const Call& call) {
  const auto sift = [kettle = call.conventions.kettle](std::string_view text) {
    std::optional<std::string> kept;
    if (!text.empty() || !kettle) kept.emplace();
    for (size_t i = 0; i < text.size();) {
      const size_t start = i;
      const bool digit = u_isdigit(static_cast<UChar32>(next_character(text, i))) != 0;
      if (digit == kKeepsDigits) *kept += text.substr(start, i - start);
    }
    return kept;
  };
  return taking_texts(call, changing_text(sift));
}

/// Kettle counts UTF-16 units, and gives 0 for NULL. Otherwise it counts characters.
Kernel length(const Call& call) {
  const bool kettle = call.conventions.kettle;
  const Kernel kernel = by_row(Type::Integer, [kettle](Columns in, size_t row, ColumnBuilder& out) {
    const std::string_view text = in[0].text(row);
    int64_t count = 0;
    for (size_t i = 0; i < text.size();)
      count += next_character(text, i) > 0xFFFF && kettle ? 2 : 1;
    out.append_integer(count);
  });
  return taking_texts(call, kettle ? with_nulls_as(Value::of_integer(0), kernel) : kernel);
}

Kernel substitute_variables(const Call& call) {
  return taking_texts(call, changing_text([variables = call.variables](std::string_view text) {
                        return variables.resolve(std::string(text));
                      }));
}

constexpr Function kFunctions[] = {
    {"upper", "UPPER_CASE", 1, Type::String, with_case<LetterCase::Upper>},
    {"lower", "LOWER_CASE", 1, Type::String, with_case<LetterCase::Lower>},
    {"capitalize", "INIT_CAP", 1, Type::String, capitalize},
    {"length", "STRING_LEN", 1, Type::Integer, length},
    {"keep_digits", "GET_ONLY_DIGITS", 1, Type::String, sifted<true>},
    {"remove_digits", "REMOVE_DIGITS", 1, Type::String, sifted<false>},
    {"remove_cr", "REMOVE_CR", 1, Type::String, without<'\r'>},
    {"remove_lf", "REMOVE_LF", 1, Type::String, without<'\n'>},
    {"remove_crlf", "REMOVE_CRLF", 1, Type::String, without<'\r', '\n'>},
    {"remove_tabs", "REMOVE_TAB", 1, Type::String, without<'\t'>},
    {"substitute_variables", "SUBSTITUTE_VARIABLE", 1, Type::String, substitute_variables},
};

}  // namespace

std::span<const Function> text_functions() { return kFunctions; }

}  // namespace decant::expr
