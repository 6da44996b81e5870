#include <unicode/translit.h>
#include <unicode/uchar.h>

#include <cmath>

#include "expr/formula/function.h"
#include "expr/java_strings.h"
#include "expr/recent.h"
#include "files/regex.h"
#include "values/unicode.h"

namespace decant::expr::formula {
namespace {

/// The places that a number may be printed with, as in Java.
constexpr int64_t kMostPlaces = 340;

Item concatenate(const Arguments& in) {
  std::string all;
  for (const Item& item : in.flat()) all += in.rules.text(item);
  return Item::of_text(std::move(all));
}

Item left(const Arguments& in) {
  return Item::of_text(java_slice(in.text(0), 0, in.integer(1, 0, 1)));
}

Item right(const Arguments& in) {
  const size_t length = java_length(in.text(0));
  return Item::of_text(
      java_slice(in.text(0), length - std::min<size_t>(length, in.integer(1, 0, 1))));
}

Item middle(const Arguments& in) {
  return Item::of_text(java_slice(in.text(0), in.integer(1, 1) - 1, in.integer(2, 0)));
}

Item replace(const Arguments& in) {
  const int64_t start = in.integer(1, 1) - 1;
  return Item::of_text(java_slice(in.text(0), 0, start) + in.text(3) +
                       java_slice(in.text(0), start + in.integer(2, 0)));
}

Error not_found(const Arguments& in) {
  return Error("bad_value", "{} is not in {}", quoted_value(in.text(0)), quoted_value(in.text(1)))
      .help("test with CONTAINS or ISERROR first");
}

Item find(const Arguments& in) {
  const int64_t place = java_index_of(in.text(1), in.text(0), in.integer(2, 1, 1) - 1);
  if (place < 0) throw not_found(in);
  return Item::of_integer(place + 1);
}

/// ? and * are wildcards, and LibFormula leaves brackets, bars and anchors their meaning.
Item search(const Arguments& in) {
  const files::Regex& regex = recent(in.text(0), [&] {
    std::string pattern;
    for (const char byte : in.text(0)) {
      if (std::string_view(".{}()+\\").find(byte) != std::string::npos) pattern += '\\';
      pattern += byte == '?' ? "." : (byte == '*' ? ".*?" : std::string(1, byte));
    }
    return files::Regex(pattern, {.ignore_case = true});
  });
  const std::string_view text = in.text(1);
  files::Regex::Groups groups;
  if (!regex.find(text, byte_offset(text, in.integer(2, 1, 1) - 1), groups)) throw not_found(in);
  return Item::of_integer(static_cast<int64_t>(java_length({text.data(), groups[0]->data()})) + 1);
}

Item like(const Arguments& in) {
  const files::Regex& regex = recent(in.text(1), [&] {
    return files::Regex(replace_all(replace_all(in.text(1), "*", ".*"), "%", ".*"));
  });
  files::Regex::Groups groups;
  return Item::of_logical(regex.find(in.text(0), 0, groups));
}

Item substitute(const Arguments& in) {
  std::string text = in.text(0);
  const std::string& sought = in.text(1);
  if (sought.empty()) return Item::of_text(text);
  if (in.size() == 3) return Item::of_text(replace_all(text, sought, in.text(2)));
  size_t place = text.find(sought);
  for (int64_t left = in.integer(3, 1); left > 1 && place != std::string::npos; --left)
    place = text.find(sought, place + 1);
  if (place != std::string::npos) text.replace(place, sought.size(), in.text(2));
  return Item::of_text(std::move(text));
}

Item count(const Arguments& in) {
  const std::string& sought = in.text(1);
  int64_t count = 0;
  for (size_t at = 0; !sought.empty() && (at = in.text(0).find(sought, at)) != std::string::npos;
       at += sought.size())
    ++count;
  return Item::of_integer(count);
}

/// Of a run of blanks within the text, the first stays.
Item trim_blanks(const Arguments& in) {
  const std::string_view text = in.text(0);
  std::string out;
  size_t kept = 0;
  for (size_t i = 0; i < text.size();) {
    const size_t start = i;
    const bool blank = is_java_space(next_character(text, i));
    if (blank && (out.empty() || out.size() > kept)) continue;
    out += text.substr(start, i - start);
    if (!blank) kept = out.size();
  }
  out.resize(kept);
  return Item::of_text(std::move(out));
}

/// LibFormula leaves the other letters of a word as they are.
Item proper(const Arguments& in) {
  Bytes out;
  bool in_word = false;
  for (size_t i = 0; i < in.text(0).size();) {
    const auto character = static_cast<UChar32>(next_character(in.text(0), i));
    const UChar32 within = in.rules.kettle() ? character : u_tolower(character);
    append_character(in_word ? within : u_totitle(character), out);
    in_word = u_isalpha(character) != 0;
  }
  return Item::of_text(std::string(out.view()));
}

Item clean(const Arguments& in) {
  const std::string_view text = in.text(0);
  const std::string charset = in.size() > 1 ? in.text(1) : "";
  std::string out;
  for (size_t i = 0; i < text.size();) {
    const size_t start = i;
    const auto character = static_cast<UChar32>(next_character(text, i));
    const std::string_view bytes = text.substr(start, i - start);
    if (u_isISOControl(character) != 0 || u_isdefined(character) == 0) continue;
    if (charset.empty() || decode_text(encode_text(bytes, charset), charset) == bytes) out += bytes;
  }
  return Item::of_text(std::move(out));
}

Item half_width(const Arguments& in) {
  const auto& narrower = recent("", [] {
    UErrorCode status = U_ZERO_ERROR;
    return std::unique_ptr<icu::Transliterator>(icu::Transliterator::createInstance(
        u"[\\u3001-\\u30FC\\uFF01-\\uFF5E] Fullwidth-Halfwidth", UTRANS_FORWARD, status));
  });
  auto wide = icu::UnicodeString::fromUTF8(in.text(0));
  narrower->transliterate(wide);
  return Item::of_text(to_utf8(wide));
}

template <int64_t kLast>
Item character(const Arguments& in) {
  const int64_t code = in.integer(0, 0);
  if (code > kLast) throw Error("bad_value", "{} is not a character from 0 to {}", code, kLast);
  Bytes out;
  append_character(U_IS_SURROGATE(code) ? U'?' : static_cast<char32_t>(code), out);
  return Item::of_text(std::string(out.view()));
}

Item code(const Arguments& in) {
  if (in.text(0).empty()) throw Error("bad_value", "an empty text has no first character");
  return Item::of_integer(to_utf16(in.text(0))[0]);
}

/// LibFormula takes texts that spell nearly the same number for equal, whatever their signs.
Item exact(const Arguments& in) {
  const auto one = in.rules.kettle() ? in.rules.try_number(in.items[0]) : std::nullopt;
  const auto two = one ? in.rules.try_number(in.items[1]) : std::nullopt;
  if (!two) return Item::of_logical(in.text(0) == in.text(1));
  return Item::of_logical(std::fabs(std::fabs(one->to_double()) - std::fabs(two->to_double())) <
                          0.00005);
}

Item printed(const Item& number, const std::string& mask, const Rules& rules) {
  const std::string& locale = rules.conventions().locale;
  const NumberPattern& pattern =
      recent(locale + ' ' + mask, [&] { return NumberPattern(mask, NumberSymbols::of(locale)); });
  Bytes out;
  if (number.kind == Item::Kind::Real) {
    pattern.print_number(number.real, out);
  } else {
    pattern.print_decimal(number.number.decimal().text(), out);
  }
  return Item::of_text(std::string(out.view()));
}

std::string places(int64_t count) {
  return count <= 0 ? "" : "." + std::string(std::min(count, kMostPlaces), '0');
}

Item fixed(const Arguments& in) {
  const std::string whole = in.size() > 2 && in.logical(2) ? "0" : "#,##0";
  return printed(in.items[0], whole + (in.size() > 1 ? places(in.integer(1)) : ".###"), in.rules);
}

Item dollar(const Arguments& in) {
  return printed(in.items[0], message("¤#,##0{0};(¤#,##0{0})", places(in.integer(1, INT32_MIN, 2))),
                 in.rules);
}

Item to_text(const Arguments& in) {
  const Item& item = in.items[0];
  if (in.size() == 1) return Item::of_text(in.rules.text(item));
  if (item.is_number()) return printed(item, in.text(1), in.rules);
  if (!item.is_time())
    throw Error("bad_value", "{} is neither a number nor a date",
                quoted_value(in.rules.text(item)));
  const Conventions& conventions = in.rules.conventions();
  const DatePattern& pattern =
      recent(conventions.zone + ' ' + conventions.locale + ' ' + in.text(1),
             [&] { return DatePattern(in.text(1), {Zone(conventions.zone), conventions.locale}); });
  return Item::of_text(pattern.print(Timestamp::from_millis(item.integer)));
}

Item url_encode(const Arguments& in) {
  return Item::of_text(
      replace_all(url_encoded(in.text(0), in.size() > 1 ? in.text(1) : "UTF-8"), "+", "%20"));
}

template <LetterCase kCase>
Item with_case(const Arguments& in) {
  return Item::of_text(in_case(in.text(0), kCase, in.rules.conventions().locale));
}

constexpr Function kFunctions[] = {
    {"CONCATENATE", "A*", Type::String, concatenate},
    {"LEFT", "T|N", Type::String, left},
    {"RIGHT", "T|N", Type::String, right},
    {"MID", "TNN", Type::String, middle},
    {"REPLACE", "TNNT", Type::String, replace},
    {"SUBSTITUTE", "TTT|N", Type::String, substitute},
    {"TRIM", "T", Type::String, trim_blanks},
    {"LOWER", "T", Type::String, with_case<LetterCase::Lower>},
    {"UPPER", "T", Type::String, with_case<LetterCase::Upper>},
    {"PROPER", "T", Type::String, proper},
    {"CLEAN", "T|T", Type::String, clean},
    {"ASC", "T", Type::String, half_width},
    {"CHAR", "N", Type::String, character<0xFF>},
    {"UNICHAR", "N", Type::String, character<0x10FFFF>},
    {"FIXED", "N|NL", Type::String, fixed},
    {"DOLLAR", "N|N", Type::String, dollar},
    {"TEXT", "A|T", Type::String, to_text},
    {"T", "A", Type::String, [](const Arguments& in) { return Item::of_text(in.text(0)); }},
    {"REPT", "TN", Type::String,
     [](const Arguments& in) { return Item::of_text(repeated(in.text(0), in.integer(1, 0))); }},
    {"URLENCODE", "T|T", Type::String, url_encode},
    {"LEN", "T", Type::Integer,
     [](const Arguments& in) {
       return Item::of_integer(static_cast<int64_t>(java_length(in.text(0))));
     }},
    {"FIND", "TT|N", Type::Integer, find},
    {"SEARCH", "TT|N", Type::Integer, search},
    {"STRINGCOUNT", "TT", Type::Integer, count},
    {"CODE", "T", Type::Integer, code},
    {"UNICODE", "T", Type::Integer, code},
    {"EXACT", "TT", Type::Boolean, exact},
    {"LIKE", "TT", Type::Boolean, like},
    {"BEGINSWITH", "TT", Type::Boolean,
     [](const Arguments& in) { return Item::of_logical(in.text(0).starts_with(in.text(1))); }},
    {"ENDSWITH", "TT", Type::Boolean,
     [](const Arguments& in) { return Item::of_logical(in.text(0).ends_with(in.text(1))); }},
    {"CONTAINS", "TT", Type::Boolean,
     [](const Arguments& in) {
       return Item::of_logical(in.text(0).find(in.text(1)) != std::string::npos);
     }},
};

}  // namespace

std::span<const Function> text_functions() { return kFunctions; }

}  // namespace decant::expr::formula
