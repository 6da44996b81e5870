#include <charconv>
#include <map>

#include "expr/functions/family.h"
#include "expr/functions/html_entities.h"
#include "values/unicode.h"

namespace decant::expr {
namespace {

struct Entities {
  explicit Entities(std::string_view list) {
    for (const std::string& entry : split(list, " ")) {
      const std::string name = entry.substr(0, entry.find('='));
      const auto character = static_cast<char32_t>(*parse_integer(entry.substr(name.size() + 1)));
      names[character] = name;
      characters[name] = character;
    }
  }

  std::map<char32_t, std::string> names;
  std::map<std::string, char32_t, std::less<>> characters;
};

const Entities& xml_entities() {
  static const Entities entities("quot=34 amp=38 lt=60 gt=62 apos=39");
  return entities;
}

const Entities& html_entities() {
  static const Entities entities("quot=34 amp=38 lt=60 gt=62 " + std::string(kHtmlEntities));
  return entities;
}

/// What is beyond ASCII and has no name gets its number.
std::string escaped(std::string_view text, const Entities& entities) {
  std::string out;
  for (size_t i = 0; i < text.size();) {
    const char32_t character = next_character(text, i);
    if (const auto named = entities.names.find(character); named != entities.names.end()) {
      out += "&" + named->second + ";";
    } else if (character > 0x7F) {
      out += "&#" + std::to_string(character) + ";";
    } else {
      out += static_cast<char>(character);
    }
  }
  return out;
}

/// Of what stands between "&" and ";".
std::optional<char32_t> referred_to(std::string_view name, const Entities& entities) {
  if (!name.starts_with('#')) {
    const auto found = entities.characters.find(name);
    return found != entities.characters.end() ? std::optional(found->second) : std::nullopt;
  }
  const bool hex = name.starts_with("#x") || name.starts_with("#X");
  uint32_t number = 0;
  const auto [end, error] =
      std::from_chars(name.begin() + (hex ? 2 : 1), name.end(), number, hex ? 16 : 10);
  if (error != std::errc() || end != name.end() || number > 0x10FFFF) return std::nullopt;
  return number;
}

/// Goes by way of UTF-16, since Kettle's files may refer to each half of a character.
std::string unescaped(std::string_view text, const Entities& entities) {
  std::u16string out;
  for (size_t i = 0; i < text.size();) {
    char32_t character = next_character(text, i);
    const size_t end = character == '&' ? text.find_first_of("&;", i) : std::string_view::npos;
    if (end != std::string_view::npos && text[end] == ';') {
      if (const auto meant = referred_to(text.substr(i, end - i), entities)) {
        character = *meant;
        i = end + 1;
      }
    }
    if (character > 0xFFFF) out += static_cast<char16_t>(0xD7C0 + (character >> 10));
    out += static_cast<char16_t>(character > 0xFFFF ? 0xDC00 + (character & 0x3FF) : character);
  }
  return to_utf8(out);
}

template <std::string (*kChange)(std::string_view, const Entities&), const Entities& (*kEntities)()>
Kernel by_entities(const Call& call) {
  return taking_texts(
      call, changing_text([](std::string_view text) { return kChange(text, kEntities()); }));
}

Kernel escape_sql(const Call& call) {
  return taking_texts(
      call, changing_text([](std::string_view text) { return replace_all(text, "'", "''"); }));
}

/// A "]]>" inside would end the section, so it is split over two.
Kernel cdata(const Call& call) {
  return taking_texts(call, changing_text([](std::string_view text) {
                        return "<![CDATA[" + replace_all(text, "]]>", "]]]]><![CDATA[>") + "]]>";
                      }));
}

/// Each UTF-16 unit gives its last `kDigits` hexadecimal digits.
template <int kDigits>
Kernel to_hex(const Call& call) {
  const bool keeps_empty = kDigits == 2 || !call.conventions.empty_is_null;
  const auto encode = [keeps_empty](std::string_view text) {
    std::optional<std::string> hex;
    if (!text.empty() || keeps_empty) hex.emplace();
    for (const char16_t unit : to_utf16(text)) {
      for (int i = kDigits - 1; i >= 0; --i) *hex += "0123456789ABCDEF"[(unit >> (4 * i)) % 16];
    }
    return hex;
  };
  return taking(call, {Type::String}, changing_text(encode));
}

/// Where digits are lacking, the first unit is the short one.
template <size_t kDigits>
Kernel from_hex(const Call& call) {
  const auto decode = [empty_is_null = call.conventions.empty_is_null](std::string_view text) {
    std::u16string units;
    for (std::string_view rest = text; !rest.empty();) {
      const size_t count = (rest.size() - 1) % kDigits + 1;
      uint16_t unit = 0;
      if (std::from_chars(rest.begin(), rest.begin() + count, unit, 16).ptr !=
          rest.begin() + count) {
        throw Error("bad_value", "{} is not hexadecimal", quoted_value(text));
      }
      units += static_cast<char16_t>(unit);
      rest.remove_prefix(count);
    }
    return text.empty() && empty_is_null ? std::nullopt : std::optional(to_utf8(units));
  };
  return taking(call, {Type::String}, changing_text(decode));
}

constexpr Function kFunctions[] = {
    {"escape_xml", "MASK_XML", 1, Type::String, by_entities<escaped, xml_entities>},
    {"unescape_xml", "UNESCAPE_XML", 1, Type::String, by_entities<unescaped, xml_entities>},
    {"escape_html", "ESCAPE_HTML", 1, Type::String, by_entities<escaped, html_entities>},
    {"unescape_html", "UNESCAPE_HTML", 1, Type::String, by_entities<unescaped, html_entities>},
    {"escape_sql", "ESCAPE_SQL", 1, Type::String, escape_sql},
    {"cdata", "USE_CDATA", 1, Type::String, cdata},
    {"bytes_to_hex", "BYTE_TO_HEX_ENCODE", 1, Type::String, to_hex<2>},
    {"hex_to_bytes", "HEX_TO_BYTE_DECODE", 1, Type::String, from_hex<2>},
    {"characters_to_hex", "CHAR_TO_HEX_ENCODE", 1, Type::String, to_hex<4>},
    {"hex_to_characters", "HEX_TO_CHAR_DECODE", 1, Type::String, from_hex<4>},
};

}  // namespace

std::span<const Function> escaping_functions() { return kFunctions; }

}  // namespace decant::expr
