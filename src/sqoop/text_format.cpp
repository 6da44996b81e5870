#include "sqoop/text_format.h"

#include <charconv>

namespace decant::sqoop {
namespace {

constexpr std::string_view kEscapes = "btnfr\"'\\";
constexpr std::string_view kEscaped = "\b\t\n\f\r\"'\\";
constexpr unsigned kLastAscii = 0x7F;

/// Takes up to `most` digits from the front of the text.
std::optional<unsigned> take_number(std::string_view& text, int base, size_t most) {
  unsigned number = 0;
  const char* end = text.data() + std::min(most, text.size());
  const auto result = std::from_chars(text.data(), end, number, base);
  if (result.ec != std::errc()) return std::nullopt;
  text.remove_prefix(result.ptr - text.data());
  return number;
}

/// Sqoop takes the first of several plain characters.
char delimiter_of(const std::string& flag, std::string_view text) {
  std::optional<unsigned> code;
  if (text == "\\0") return 0;
  if (text.starts_with("\\0")) {
    const bool is_hex = to_lower(text).starts_with("\\0x");
    text.remove_prefix(is_hex ? 3 : 2);
    code = take_number(text, is_hex ? 16 : 8, text.size());
    if (!text.empty()) code.reset();
  } else if (text.size() > 1 && text[0] == '\\') {
    const size_t escape = text.size() == 2 ? kEscapes.find(text[1]) : std::string_view::npos;
    if (escape != std::string_view::npos) code = kEscaped[escape];
  } else if (!text.empty()) {
    code = static_cast<unsigned char>(text[0]);
  }
  if (!code) {
    throw usage_error(message("--{} takes one character", flag))
        .help(R"(write it as it is, as \t, \n, \r, \b, \", \' or \\, or as \0ooo or \0xhh)");
  }
  if (*code > kLastAscii)
    throw Error("unsupported_option", "--{} must be an ASCII character", flag);
  return static_cast<char>(*code);
}

/// Sqoop pastes a null marker into Java source, so Java's escapes apply.
std::string null_marker_of(const std::string& flag, std::string_view text) {
  std::string marker;
  while (!text.empty()) {
    const char letter = text.front();
    text.remove_prefix(1);
    // Java would not compile a bare \N, but it can only mean Hive's marker.
    if (letter != '\\' || text.starts_with('N')) {
      marker += letter;
    } else if (!text.empty() && kEscapes.find(text[0]) != std::string_view::npos) {
      marker += kEscaped[kEscapes.find(text[0])];
      text.remove_prefix(1);
    } else if (const auto octal = take_number(text, 8, 3); octal && *octal <= kLastAscii) {
      marker += static_cast<char>(*octal);
    } else if (text.starts_with("u00") && text.size() >= 5 && text[3] < '8') {
      text.remove_prefix(3);
      marker += static_cast<char>(take_number(text, 16, 2).value_or(0));
    } else {
      throw usage_error(message("--{} holds an escape that is not understood", flag))
          .help(R"(write a backslash twice, as in '\\N')");
    }
  }
  return marker;
}

TextFormat with_flags(TextFormat format, const CommandLine& line, const std::string& prefix) {
  const auto read = [&](const char* name, auto& member, const auto& parse) {
    if (const auto text = line.value(prefix + name)) member = parse(prefix + name, *text);
    return line.has(prefix + name);
  };
  read("fields-terminated-by", format.field, delimiter_of);
  read("lines-terminated-by", format.record, delimiter_of);
  read("escaped-by", format.escape, delimiter_of);
  if (read("optionally-enclosed-by", format.enclose, delimiter_of)) format.always_enclose = false;
  if (read("enclosed-by", format.enclose, delimiter_of))
    format.always_enclose = format.enclose != 0;
  read("null-string", format.null_string, null_marker_of);
  read("null-non-string", format.null_non_string, null_marker_of);
  if (format.field == format.record)
    throw usage_error("fields and lines cannot end in the same character");
  return format;
}

}  // namespace

TextFormat TextFormat::for_output(const CommandLine& line) {
  const TextFormat mysql{.enclose = '\'', .escape = '\\'};
  return with_flags(line.has("mysql-delimiters") ? mysql : TextFormat(), line, "");
}

TextFormat TextFormat::for_input(const CommandLine& line) {
  return with_flags(for_output(line), line, "input-");
}

}  // namespace decant::sqoop
