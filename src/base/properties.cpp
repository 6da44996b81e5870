#include "base/properties.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>

#include "base/diagnostic.h"
#include "base/file_text.h"
#include "base/line_ends.h"

namespace decant {
namespace {

constexpr std::string_view kBlanks = " \t\f";

std::string_view skip_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

std::string unescaped(std::string_view text) {
  icu::UnicodeString result;
  for (size_t slash = 0; (slash = text.find('\\')) < text.size() - 1 && !text.empty();) {
    result += icu::UnicodeString::fromUTF8(text.substr(0, slash));
    const char letter = text[slash + 1];
    text.remove_prefix(slash + 2);
    if (letter == 'u') {
      unsigned unit = 0;
      if (text.size() < 4 ||
          std::from_chars(text.data(), text.data() + 4, unit, 16).ptr != text.data() + 4) {
        throw Error("bad_properties", "\\u is not followed by four hexadecimal digits")
            .help("write a backslash as \\\\");
      }
      result += static_cast<char16_t>(unit);
      text.remove_prefix(4);
    } else if (const size_t control = std::string_view("tnrf\\").find(letter);
               control != std::string_view::npos) {
      result += static_cast<char16_t>("\t\n\r\f\\"[control]);
    } else {
      text = {text.data() - 1, text.size() + 1};  // any other character stands for itself
    }
  }
  std::string bytes;
  return (result += icu::UnicodeString::fromUTF8(text)).toUTF8String(bytes);
}

bool goes_on(std::string_view line) {
  return (line.size() - 1 - line.find_last_not_of('\\')) % 2 == 1;
}

std::pair<std::string, std::string> key_and_value(std::string_view line) {
  size_t end = 0;
  while (end < line.size() &&
         std::string_view("=: \t\f").find(line[end]) == std::string_view::npos) {
    end += line[end] == '\\' ? 2 : 1;
  }
  end = std::min(end, line.size());
  std::string_view value = skip_blanks(line.substr(end));
  if (value.starts_with('=') || value.starts_with(':')) value = skip_blanks(value.substr(1));
  return {unescaped(line.substr(0, end)), unescaped(value)};
}

}  // namespace

Properties read_properties(const std::string& path, const std::string& charset) try {
  return parse_properties(read_text_file(path, charset));
} catch (Error& error) {
  error.at({path});
  throw;
}

Properties parse_properties(std::string_view text) {
  const auto lines = split(with_line_feeds(text), "\n");
  Properties properties;
  for (size_t index = 0; index < lines.size(); ++index) {
    std::string line(skip_blanks(lines[index]));
    if (line.empty() || line.starts_with('#') || line.starts_with('!')) continue;
    while (goes_on(line)) {
      line.pop_back();
      if (++index < lines.size()) line += skip_blanks(lines[index]);
    }
    try {
      properties.push_back(key_and_value(line));
    } catch (Error& error) {
      error.at({.line = static_cast<int64_t>(index + 1)});
      throw;
    }
  }
  return properties;
}

}  // namespace decant
