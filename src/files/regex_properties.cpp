#include "files/regex_properties.h"

#include "base/text.h"

namespace decant::files {
namespace {

/// In ICU's notation for sets.
struct NamedSet {
  std::string_view name;
  std::string_view ascii;
  std::string_view unicode = ascii;
};

constexpr NamedSet kProperties[] = {
    {"Lower", "[a-z]", "[:Lowercase:]"},
    {"Upper", "[A-Z]", "[:Uppercase:]"},
    {"Alpha", "[a-zA-Z]", "[:Alphabetic:]"},
    {"Digit", "[0-9]", "[:Nd:]"},
    {"Alnum", "[a-zA-Z0-9]", "[:alnum:]"},
    {"Punct", R"([\x21-\x2F\x3A-\x40\x5B-\x60\x7B-\x7E])", "[:P:]"},
    {"Graph", R"([\x21-\x7E])", "[:graph:]"},
    {"Print", R"([\x20-\x7E])", "[:print:]"},
    {"Blank", R"([\x09\x20])", "[:blank:]"},
    {"Cntrl", R"([\x00-\x1F\x7F])", "[:Cc:]"},
    {"XDigit", "[0-9a-fA-F]", "[:xdigit:]"},
    {"Space", R"([\x09-\x0D\x20])", "[:White_Space:]"},
    {"L1", R"([\x00-\xFF])"},
    {"LD", "[[:L:][:Nd:]]"},
    {"all", "[:Any:]"},
    {"javaLowerCase", "[:Lowercase:]"},
    {"javaUpperCase", "[:Uppercase:]"},
    {"javaTitleCase", "[:Lt:]"},
    {"javaAlphabetic", "[:Alphabetic:]"},
    {"javaIdeographic", "[:Ideographic:]"},
    {"javaDigit", "[:Nd:]"},
    {"javaDefined", "[:Assigned:]"},
    {"javaLetter", "[:L:]"},
    {"javaLetterOrDigit", "[[:L:][:Nd:]]"},
    {"javaSpaceChar", "[:Z:]"},
    {"javaWhitespace", R"([[[:Z:]-[\xA0\u2007\u202F]][\x09-\x0D\x1C-\x1F]])"},
    {"javaISOControl", "[:Cc:]"},
    {"javaMirrored", "[:Bidi_Mirrored:]"},
};

constexpr NamedSet kShorthands[] = {
    {"d", "[0-9]", "[:Nd:]"},
    {"s", R"([\x09-\x0D\x20])", "[:White_Space:]"},
    {"w", "[a-zA-Z0-9_]", "[[:Alphabetic:][:M:][:Nd:][:Pc:][:Join_Control:]]"},
    {"h", R"([\x09\x20\xA0\u1680\u180E\u2000-\u200A\u202F\u205F\u3000])"},
    {"v", R"([\x0A-\x0D\x85\u2028\u2029])"},
};

std::optional<icu::UnicodeSet> set_of(std::string_view notation) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeSet set(icu::UnicodeString::fromUTF8(notation), status);
  if (U_FAILURE(status) != 0) return std::nullopt;
  return set;
}

}  // namespace

std::optional<icu::UnicodeSet> java_property(std::string_view name, bool unicode) {
  for (const NamedSet& known : kProperties) {
    if (known.name == name) return set_of(unicode ? known.unicode : known.ascii);
  }
  if (name.starts_with("In")) return set_of(message("\\p{{Block={}}}", name.substr(2)));
  return set_of(message("\\p{{{}}}", name.substr(name.starts_with("Is") ? 2 : 0)));
}

std::optional<icu::UnicodeSet> java_shorthand(char32_t letter, bool unicode) {
  for (const NamedSet& known : kShorthands) {
    const auto small = static_cast<char32_t>(known.name[0]);
    if (letter != small && letter != small - ('a' - 'A')) continue;
    std::optional<icu::UnicodeSet> set = set_of(unicode ? known.unicode : known.ascii);
    if (set && letter != small) set->complement();
    return set;
  }
  return std::nullopt;
}

}  // namespace decant::files
