#include <unicode/normalizer2.h>
#include <unistd.h>

#include <algorithm>

#include "expr/java/member.h"
#include "expr/java_strings.h"
#include "expr/random.h"
#include "values/conversion.h"
#include "values/digits.h"
#include "values/unicode.h"

namespace decant::expr::java {
namespace {

using In = const Arguments&;

Datum decode_url(In in) {
  if (auto text = url_decoded(in.text(0), in.text_or(1, in.machine.charset)))
    return Datum::of_text(*std::move(text));
  throw thrown("IllegalArgumentException",
               message("{} has a % that two hex digits do not follow", quoted_value(in.text(0))));
}

Datum normalize(In in) {
  UErrorCode status = U_ZERO_ERROR;
  const std::string& form = in.text(1);
  const icu::Normalizer2* normalizer = icu::Normalizer2::getInstance(
      nullptr, form.starts_with("NFK") ? "nfkc" : "nfc",
      form.ends_with('C') ? UNORM2_COMPOSE : UNORM2_DECOMPOSE, status);
  return Datum::of_text(
      to_utf8(normalizer->normalize(icu::UnicodeString::fromUTF8(in.text(0)), status)));
}

/// A list holds each element as its class and its text, which is enough to find it.
std::string listed(const Datum& datum, const Machine& machine) {
  return JavaType{datum.kind}.name() + ' ' + to_text(datum, machine);
}

Datum as_list(In in) {
  Datum list{Kind::List};
  for (const Datum& datum : in.data) {
    if (datum.kind != Kind::Strings) list.texts.push_back(listed(datum, in.machine));
    for (const std::string& text : datum.texts)
      list.texts.push_back(listed(Datum::of_text(text), in.machine));
  }
  return list;
}

Datum place_in_list(In in) {
  const auto found = std::ranges::find(in[0].texts, listed(in[1], in.machine));
  return Datum::of_int(found == in[0].texts.end() ? -1 : found - in[0].texts.begin());
}

Datum array_of(In in) {
  Datum array{Kind::Strings};
  for (const Datum& datum : in.data) {
    if (datum.kind != Kind::String)
      throw Error("bad_value", "decant takes only Strings for a String[], and no null");
    array.texts.push_back(datum.text);
  }
  return array;
}

bool is_blank(In in) { return trimmed(in.text(0), Trim::Left).empty(); }

/// Commons Lang gives null for null.
template <std::string (*kChange)(In)>
Datum unless_null(In in) {
  return in[0].is_null() ? Datum() : Datum::of_text(kChange(in));
}

size_t count_at(In in, size_t index) { return std::max<int64_t>(in.integer(index), 0); }

std::string padding(In in) {
  const size_t missing = count_at(in, 1) - std::min(count_at(in, 1), java_length(in.text(0)));
  const std::string filler = in.size() > 2 && !in[2].is_null() ? to_text(in[2], in.machine) : "";
  return java_slice(repeated(filler.empty() ? " " : filler, missing), 0, missing);
}
std::string left_padded(In in) { return padding(in) + in.text(0); }
std::string right_padded(In in) { return in.text(0) + padding(in); }
std::string left(In in) { return java_slice(in.text(0), 0, count_at(in, 1)); }
std::string right(In in) {
  const size_t length = java_length(in.text(0));
  return java_slice(in.text(0), length - std::min(length, count_at(in, 1)));
}
std::string repeat(In in) { return repeated(in.text(0), count_at(in, 1)); }
std::string capitalized(In in) {
  return in_case(java_slice(in.text(0), 0, 1), LetterCase::Upper, "en") + java_slice(in.text(0), 1);
}

constexpr Member kMembers[] = {
    {"static String[].new(Object...) String[]", array_of},
    {"static Arrays.asList(Object...) List", as_list},
    {"List.indexOf(Object) int", place_in_list},
    {"List.contains(Object) boolean",
     [](In in) { return Datum::of_boolean(place_in_list(in).integer >= 0); }},
    {"static URLEncoder.encode(String) String|static URLEncoder.encode(String,String) String",
     [](In in) {
       return Datum::of_text(url_encoded(in.text(0), in.text_or(1, in.machine.charset)));
     }},
    {"static URLDecoder.decode(String) String|static URLDecoder.decode(String,String) String",
     decode_url},
    {"static Normalizer.normalize(String,Normalizer.Form) String", normalize},
    {"static Normalizer.Form.NFC Normalizer.Form",
     [](In) { return Datum::of_text("NFC", Kind::NormalForm); }},
    {"static Normalizer.Form.NFD Normalizer.Form",
     [](In) { return Datum::of_text("NFD", Kind::NormalForm); }},
    {"static Normalizer.Form.NFKC Normalizer.Form",
     [](In) { return Datum::of_text("NFKC", Kind::NormalForm); }},
    {"static Normalizer.Form.NFKD Normalizer.Form",
     [](In) { return Datum::of_text("NFKD", Kind::NormalForm); }},
    {"static UUID.randomUUID() UUID", [](In) { return Datum::of_text(random_uuid(), Kind::Uuid); }},
    {"static Math.random() double", [](In) { return Datum::of_double(random_fraction()); }},
    {"static StringUtils.isEmpty(String?) boolean|static Const.isEmpty(String?) boolean",
     [](In in) { return Datum::of_boolean(in.text(0).empty()); }},
    {"static StringUtils.isNotEmpty(String?) boolean",
     [](In in) { return Datum::of_boolean(!in.text(0).empty()); }},
    {"static StringUtils.isBlank(String?) boolean",
     [](In in) { return Datum::of_boolean(is_blank(in)); }},
    {"static StringUtils.isNotBlank(String?) boolean",
     [](In in) { return Datum::of_boolean(!is_blank(in)); }},
    {"static StringUtils.isNumeric(String?) boolean",
     [](In in) {
       return Datum::of_boolean(!in[0].is_null() && std::ranges::all_of(in.text(0), is_digit));
     }},
    {"static StringUtils.defaultString(String?) String",
     [](In in) { return Datum::of_text(in.text(0)); }},
    {"static StringUtils.defaultString(String?,String?) String",
     [](In in) { return in[in[0].is_null() ? 1 : 0]; }},
    {"static StringUtils.defaultIfEmpty(String?,String?) String|static Const.NVL(String?,String?) "
     "String",
     [](In in) { return in[in.text(0).empty() ? 1 : 0]; }},
    {"static StringUtils.leftPad(String?,int) String|static StringUtils.leftPad(String?,int,char) "
     "String|static StringUtils.leftPad(String?,int,String?) String",
     unless_null<left_padded>},
    {"static StringUtils.rightPad(String?,int) String|static "
     "StringUtils.rightPad(String?,int,char) String|static "
     "StringUtils.rightPad(String?,int,String?) String",
     unless_null<right_padded>},
    {"static StringUtils.left(String?,int) String", unless_null<left>},
    {"static StringUtils.right(String?,int) String", unless_null<right>},
    {"static StringUtils.repeat(String?,int) String", unless_null<repeat>},
    {"static StringUtils.capitalize(String?) String", unless_null<capitalized>},
    {"static Const.getPercentageFreeMemory() int",
     [](In) { return Datum::of_int(100 * sysconf(_SC_AVPHYS_PAGES) / sysconf(_SC_PHYS_PAGES)); }},
};

}  // namespace

std::span<const Member> library_members() { return kMembers; }

}  // namespace decant::expr::java
