#include <unicode/uchar.h>

#include <algorithm>

#include "expr/java/member.h"
#include "expr/java_strings.h"
#include "expr/recent.h"
#include "files/regex.h"
#include "values/unicode.h"

namespace decant::expr::java {
namespace {

using In = const Arguments&;

int64_t length_of(std::string_view text) { return static_cast<int64_t>(java_length(text)); }

/// Where the argument may be a String, a char, or an int that stands for a character.
std::string sought(In in, size_t index) {
  if (in[index].kind == Kind::String) return in.text(index);
  Bytes out;
  append_character(in.integer(index) >= 0 && in.integer(index) <= UCHAR_MAX_VALUE
                       ? static_cast<char32_t>(in.integer(index))
                       : U'\uFFFF',
                   out);
  return std::string(out.view());
}

void require_span(In in, int64_t from, int64_t to) {
  if (from >= 0 && from <= to && to <= length_of(in.text(0))) return;
  throw thrown("StringIndexOutOfBoundsException",
               message("{} has no part from {} to {}", quoted_value(in.text(0)), from, to));
}

Datum substring(In in) {
  const int64_t to = in.size() > 2 ? in.integer(2) : length_of(in.text(0));
  require_span(in, in.integer(1), to);
  return Datum::of_text(java_slice(in.text(0), in.integer(1), to - in.integer(1)));
}

Datum char_at(In in) {
  require_span(in, in.integer(1), in.integer(1) + 1);
  return Datum::of_integer(to_utf16(in.text(0))[in.integer(1)], Kind::Char);
}

Datum index_of(In in) {
  return Datum::of_int(java_index_of(in.text(0), sought(in, 1),
                                     in.size() > 2 ? std::max<int64_t>(in.integer(2), 0) : 0));
}

Datum last_index_of(In in) {
  const std::string_view text = in.text(0);
  if (in.size() > 2 && in.integer(2) < 0) return Datum::of_int(-1);
  const size_t found =
      text.rfind(sought(in, 1), in.size() > 2 ? byte_offset(text, in.integer(2)) : text.size());
  return Datum::of_int(found == std::string::npos ? -1 : length_of(text.substr(0, found)));
}

Datum starts_with(In in) {
  const int64_t from = in.size() > 2 ? in.integer(2) : 0;
  if (from < 0 || (from > 0 && from > length_of(in.text(0)))) return Datum::of_boolean(false);
  return Datum::of_boolean(
      std::string_view(in.text(0)).substr(byte_offset(in.text(0), from)).starts_with(in.text(1)));
}

template <bool kIgnoresCase>
Datum compare(In in) {
  std::u16string texts[] = {to_utf16(in.text(0)), to_utf16(in.text(1))};
  for (std::u16string& text : texts) {
    if (kIgnoresCase) std::ranges::transform(text, text.begin(), fold_case);
  }
  const auto [one, two] = std::ranges::mismatch(texts[0], texts[1]);
  if (one == texts[0].end() || two == texts[1].end())
    return Datum::of_int(std::ssize(texts[0]) - std::ssize(texts[1]));
  return Datum::of_int(*one - *two);
}

/// Java's drops control characters too, and no blank beyond ASCII.
Datum trim_controls(In in) {
  std::string_view text = in.text(0);
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return Datum::of_text(std::string(text));
}

template <LetterCase kCase>
Datum with_case(In in) {
  return Datum::of_text(in_case(in.text(0), kCase, in.text_or(1, in.machine.locale)));
}

const files::Regex& regex_of(const std::string& pattern) {
  return recent(pattern, [&] { return files::Regex(pattern); });
}

Datum replace(In in) {
  if (sought(in, 1).empty())
    return Datum::of_text(
        regex_of("").replace(in.text(0), files::Regex::quote_replacement(in.text(2))));
  return Datum::of_text(replace_all(in.text(0), sought(in, 1), sought(in, 2)));
}

template <files::Regex::Replace kWhich>
Datum replace_matches(In in) {
  return Datum::of_text(regex_of(in.text(1)).replace(in.text(0), in.text(2), kWhich));
}

Datum split_at_matches(In in) {
  const auto parts =
      regex_of(in.text(1)).split(in.text(0), in.size() > 2 ? static_cast<int>(in.integer(2)) : 0);
  return {.kind = Kind::Strings, .texts = {parts.begin(), parts.end()}};
}

Datum join_texts(In in) {
  if (in.size() == 2 && in[1].kind == Kind::Strings)
    return Datum::of_text(join(in[1].texts, in.text(0)));
  std::vector<std::string> texts;
  for (const Datum& datum : in.data.subspan(1)) texts.push_back(to_text(datum, in.machine));
  return Datum::of_text(join(texts, in.text(0)));
}

Datum hash_code(In in) {
  uint32_t hash = 0;
  for (const char16_t unit : to_utf16(in.text(0))) hash = hash * 31 + unit;
  return Datum::of_int(hash);
}

Datum reversed(In in) {
  std::u16string units = to_utf16(in.text(0));
  std::ranges::reverse(units);
  for (size_t i = 0; i + 1 < units.size(); ++i) {
    if (!U16_IS_TRAIL(units[i])) continue;
    std::swap(units[i], units[i + 1]);
    ++i;
  }
  return Datum::of_text(to_utf8(units), Kind::StringBuilder);
}

template <UBool (*kTest)(UChar32)>
Datum is(In in) {
  return Datum::of_boolean(kTest(static_cast<UChar32>(in.integer(0))) != 0);
}

template <UChar32 (*kChange)(UChar32)>
Datum changed(In in) {
  return Datum::of_integer(kChange(static_cast<UChar32>(in.integer(0))), Kind::Char);
}

constexpr Member kMembers[] = {
    {"Object.toString() String|static String.valueOf(Object) String|static String.new(String) "
     "String|static Character.toString(char) String",
     [](In in) { return Datum::of_text(to_text(in[0], in.machine)); }},
    {"Object.equals(Object) boolean",
     [](In in) { return Datum::of_boolean(equals(in[0], in[1])); }},
    {"static String.new() String", [](In) { return Datum::of_text(""); }},
    {"String.length() int|StringBuilder.length() int",
     [](In in) { return Datum::of_int(length_of(in.text(0))); }},
    {"String.isEmpty() boolean", [](In in) { return Datum::of_boolean(in.text(0).empty()); }},
    {"String.charAt(int) char", char_at},
    {"String.substring(int) String|String.substring(int,int) String|StringBuilder.substring(int) "
     "String|StringBuilder.substring(int,int) String",
     substring},
    {"String.indexOf(String) int|String.indexOf(String,int) int|String.indexOf(int) "
     "int|String.indexOf(int,int) int",
     index_of},
    {"String.lastIndexOf(String) int|String.lastIndexOf(String,int) int|String.lastIndexOf(int) "
     "int|String.lastIndexOf(int,int) int",
     last_index_of},
    {"String.contains(String) boolean",
     [](In in) { return Datum::of_boolean(in.text(0).find(in.text(1)) != std::string::npos); }},
    {"String.startsWith(String) boolean|String.startsWith(String,int) boolean", starts_with},
    {"String.endsWith(String) boolean",
     [](In in) { return Datum::of_boolean(in.text(0).ends_with(in.text(1))); }},
    {"String.contentEquals(String) boolean",
     [](In in) { return Datum::of_boolean(in.text(0) == in.text(1)); }},
    {"String.equalsIgnoreCase(String?) boolean",
     [](In in) { return Datum::of_boolean(!in[1].is_null() && compare<true>(in).integer == 0); }},
    {"String.compareTo(String) int", compare<false>},
    {"String.compareToIgnoreCase(String) int", compare<true>},
    {"String.concat(String) String", [](In in) { return Datum::of_text(in.text(0) + in.text(1)); }},
    {"String.trim() String", trim_controls},
    {"String.toLowerCase() String|String.toLowerCase(Locale) String", with_case<LetterCase::Lower>},
    {"String.toUpperCase() String|String.toUpperCase(Locale) String", with_case<LetterCase::Upper>},
    {"String.replace(String,String) String|String.replace(char,char) String", replace},
    {"String.replaceAll(regex,String) String", replace_matches<files::Regex::Replace::All>},
    {"String.replaceFirst(regex,String) String", replace_matches<files::Regex::Replace::First>},
    {"String.matches(regex) boolean",
     [](In in) { return Datum::of_boolean(regex_of(in.text(1)).matches(in.text(0))); }},
    {"static Pattern.matches(regex,String) boolean",
     [](In in) { return Datum::of_boolean(regex_of(in.text(0)).matches(in.text(1))); }},
    {"static Pattern.quote(String) String",
     [](In in) {
       return Datum::of_text("\\Q" + replace_all(in.text(0), "\\E", R"(\E\\E\Q)") + "\\E");
     }},
    {"String.split(regex) String[]|String.split(regex,int) String[]", split_at_matches},
    {"static String.join(String,Object...) String", join_texts},
    {"static String.format(String,Object...) String|static String.format(Locale,String,Object...) "
     "String",
     formatted},
    {"String.hashCode() int", hash_code},
    {"String.getBytes() byte[]|String.getBytes(String) byte[]",
     [](In in) {
       return Datum::of_text(encode_text(in.text(0), in.text_or(1, in.machine.charset)),
                             Kind::Bytes);
     }},
    {"static String.new(byte[]) String|static String.new(byte[],String) String",
     [](In in) {
       return Datum::of_text(decode_text(in.text(0), in.text_or(1, in.machine.charset)));
     }},
    {"String[].length int", [](In in) { return Datum::of_int(std::ssize(in[0].texts)); }},
    {"byte[].length int", [](In in) { return Datum::of_int(std::ssize(in.text(0))); }},
    {"static StringBuilder.new() StringBuilder|static StringBuilder.new(String) StringBuilder",
     [](In in) { return Datum::of_text(in.text_or(0, ""), Kind::StringBuilder); }},
    {"StringBuilder.append(Object) StringBuilder",
     [](In in) {
       return Datum::of_text(in.text(0) + to_text(in[1], in.machine), Kind::StringBuilder);
     }},
    {"StringBuilder.reverse() StringBuilder", reversed},
    {"static Character.isDigit(char) boolean", is<u_isdigit>},
    {"static Character.isLetter(char) boolean", is<u_isalpha>},
    {"static Character.isLetterOrDigit(char) boolean", is<u_isalnum>},
    {"static Character.isUpperCase(char) boolean", is<u_isUUppercase>},
    {"static Character.isLowerCase(char) boolean", is<u_isULowercase>},
    {"static Character.isWhitespace(char) boolean", is<u_isWhitespace>},
    {"static Character.toUpperCase(char) char", changed<u_toupper>},
    {"static Character.toLowerCase(char) char", changed<u_tolower>},
};

}  // namespace

std::span<const Member> string_members() { return kMembers; }

}  // namespace decant::expr::java
