#include "files/regex_syntax.h"

#include <unicode/uchar.h>

#include "files/regex_properties.h"
#include "values/digits.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

using Characters = icu::UnicodeSet;

constexpr int kDeepestClass = 100;

constexpr std::string_view kAnyButLineEnd = R"([^\n\r\x{85}\x{2028}\x{2029}])";
constexpr std::string_view kLineStart =
    R"((?:(?:\A|(?<=[\n\x{85}\x{2028}\x{2029}])|(?<=\r)(?!\n))(?!\z)))";
constexpr std::string_view kLineEnd = R"((?=\z|[\r\x{85}\x{2028}\x{2029}]|(?<!\r)\n))";
constexpr std::string_view kTextEnd = R"((?=(?:\r\n|[\r\x{85}\x{2028}\x{2029}]|(?<!\r)\n)?\z))";
/// Java 8 counts every script's letters for \b, though not for \w.
constexpr std::string_view kInWord = R"([\p{L}\p{Nd}\p{Mn}_])";

constexpr bool is_letter(char32_t character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

/// The pattern with each character between \Q and \E quoted by itself.
std::string without_quotes(std::string_view pattern, bool all_quoted) {
  std::string out;
  bool quoted = all_quoted;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char byte = pattern[i];
    if (!all_quoted && pattern.substr(i, 2) == (quoted ? "\\E" : "\\Q")) {
      quoted = !quoted;
      ++i;
    } else if (quoted && static_cast<unsigned char>(byte) < 0x80) {
      out += message("\\x{:02x}", static_cast<int>(byte));
    } else {
      out += byte;
      if (byte == '\\' && i + 1 < pattern.size()) out += pattern[++i];
    }
  }
  return out;
}

class Translator {
 public:
  Translator(std::string_view pattern, const RegexFlags& flags)
      : original_(pattern), pattern_(without_quotes(pattern, flags.literal)), flags_(flags) {}

  std::string translate() {
    while (more()) {
      const char32_t character = next();
      if (character == '\\') {
        escape();
      } else if (character == '[') {
        write(read_class(0));
      } else if (character == '(') {
        open_group();
      } else if (character == ')') {
        close_group();
      } else if (character == '{') {
        repetition();
      } else {
        single(character);
      }
    }
    return out_;
  }

 private:
  Error fault(std::string_view why) const { return not_a_regex(original_, why); }
  std::string_view rest() const { return std::string_view(pattern_).substr(position_); }

  /// Whether anything is left, after the blanks and comments that the flags allow.
  bool more() {
    while (flags_.comments && !rest().empty()) {
      if (rest()[0] == '#') {
        position_ = std::min(pattern_.find_first_of("\r\n", position_), pattern_.size());
      } else if (rest()[0] == ' ' || (rest()[0] >= '\t' && rest()[0] <= '\r')) {
        ++position_;
      } else {
        break;
      }
    }
    return !rest().empty();
  }
  char32_t next() {
    if (rest().empty()) throw fault("it ends too soon");
    return next_character(pattern_, position_);
  }
  bool take(std::string_view text) {
    if (!rest().starts_with(text)) return false;
    position_ += text.size();
    return true;
  }
  std::string_view take_until(char end) {
    const size_t length = rest().find(end);
    if (length == std::string::npos) throw fault(message("a closing {} is missing", end));
    const std::string_view taken = rest().substr(0, length);
    position_ += length + 1;
    return taken;
  }

  void single(char32_t character) {
    if (character == '.') {
      out_ += flags_.dot_all ? "(?s:.)" : (flags_.unix_lines ? "[^\\n]" : kAnyButLineEnd);
    } else if (character == '^') {
      const std::string_view line = flags_.unix_lines ? R"((?:(?<![^\n])(?!\z)))" : kLineStart;
      out_ += flags_.multiline ? line : "(?:\\A)";
    } else if (character == '$' && flags_.multiline) {
      out_ += flags_.unix_lines ? R"((?=\n|\z))" : kLineEnd;
    } else if (character == '$') {
      text_end();
    } else if (character == '*' || character == '+' || character == '?' || character == '|') {
      if (character != '|' && out_.ends_with('(')) throw fault("a repeat follows nothing");
      out_ += static_cast<char>(character);
    } else {
      write(range(character, character));
    }
  }
  void text_end() { out_ += flags_.unix_lines ? R"((?=\n?\z))" : kTextEnd; }

  void repetition() {
    if (rest().empty() || !is_digit(rest()[0])) throw fault("a { starts no count; write \\{");
    const std::string_view counts = take_until('}');
    if (counts.find_first_not_of("0123456789, ") != std::string::npos) {
      throw fault("a count in braces is not a number");
    }
    // Java takes a count that follows nothing, or another repeat, for one of the empty text.
    if (!out_.ends_with(']') && !out_.ends_with(')') && !out_.ends_with('R')) out_ += "(?:)";
    out_ += message("{{{}}}", counts);
  }

  void open_group() {
    const RegexFlags outside = flags_;
    std::string opening = "(";
    if (take("?")) {
      opening = special_opening();
      // Flags with no colon hold until the enclosing group ends.
      if (opening.empty()) return;
    }
    if (opening == "(" || (opening.starts_with("(?<") && opening.ends_with('>'))) ++groups_;
    enclosing_.push_back(outside);
    out_ += opening;
  }
  std::string special_opening() {
    for (const std::string_view kind : {"=", "!", "<=", "<!", ">"}) {
      if (take(kind)) return message("(?{}", kind);
    }
    if (take("<")) return message("(?<{}>", take_until('>'));
    bool on = true;
    for (char32_t letter = next(); letter != ')'; letter = next()) {
      if (letter == ':') return "(?:";
      if (letter == '-') {
        on = false;
      } else {
        flag(letter) = on;
      }
    }
    return {};
  }
  bool& flag(char32_t letter) {
    if (letter == 'i') return flags_.ignore_case;
    if (letter == 'u') return flags_.unicode_case;
    if (letter == 'U') return flags_.unicode_classes;
    if (letter == 'x') return flags_.comments;
    if (letter == 's') return flags_.dot_all;
    if (letter == 'm') return flags_.multiline;
    if (letter == 'd') return flags_.unix_lines;
    throw fault("a group starts with a flag that Java lacks");
  }
  void close_group() {
    if (enclosing_.empty()) throw fault("a ) closes no group");
    flags_ = enclosing_.back();
    enclosing_.pop_back();
    out_ += ')';
  }

  void escape() {
    const char letter = rest().empty() ? '\0' : rest()[0];
    if (take("b")) {
      out_ += message("(?:(?<={0})(?!{0})|(?<!{0})(?={0}))", kInWord);
    } else if (take("B")) {
      out_ += message("(?:(?<={0})(?={0})|(?<!{0})(?!{0}))", kInWord);
    } else if (take("Z")) {
      text_end();
    } else if (take("A") || take("z") || take("G") || take("R")) {
      out_ += message("\\{}", letter);
    } else if (take("k<")) {
      back_reference(take_until('>'));
    } else if (letter >= '1' && letter <= '9') {
      back_reference(std::to_string(group_number()));
    } else if (const std::optional<Characters> set = escaped_set()) {
      write(*set);
    } else {
      const char32_t character = escaped_character();
      write(range(character, character));
    }
  }
  /// Digits count for as long as they name a group that has begun.
  size_t group_number() {
    size_t number = digits(10, 1, 1);
    while (!rest().empty() && is_digit(rest()[0]) && number * 10 + (rest()[0] - '0') <= groups_) {
      number = number * 10 + digits(10, 1, 1);
    }
    return number;
  }
  void back_reference(std::string_view group) {
    out_ += message("(?{}:\\g{{{}}})", flags_.ignore_case ? "i" : "", group);
  }

  std::optional<Characters> escaped_set() {
    const size_t start = position_;
    const char32_t letter = next();
    if (letter == 'p' || letter == 'P') {
      const std::string name(take("{") ? take_until('}')
                                       : std::string(1, static_cast<char>(next())));
      std::optional<Characters> set = java_property(name, flags_.unicode_classes);
      if (!set) throw fault(message("no characters have the property {}", quoted_value(name)));
      if (letter == 'P') set->complement();
      return set;
    }
    std::optional<Characters> set = java_shorthand(letter, flags_.unicode_classes);
    if (!set) position_ = start;
    return set;
  }

  char32_t digits(int8_t base, int least, int most) {
    char32_t value = 0;
    int count = 0;
    for (; count < most && !rest().empty() && u_digit(rest()[0], base) >= 0; ++count) {
      value = value * base + u_digit(static_cast<UChar32>(next()), base);
    }
    if (count < least) throw fault("an escape lacks digits");
    return value;
  }

  char32_t escaped_character() {
    const char32_t letter = next();
    if (letter == '0') return digits(8, 1, rest() < "4" ? 3 : 2);
    if (letter == 'c') return next() ^ 64U;
    if (letter == 'x' && take("{")) {
      const char32_t character = digits(16, 1, 6);
      if (!take("}")) throw fault("a closing } is missing");
      return character;
    }
    if (letter == 'x') return digits(16, 2, 2);
    if (letter == 'u') return utf16_escape();
    if (!is_letter(letter)) return letter;
    const size_t control = std::u32string_view(U"tnrfae").find(letter);
    if (control != std::string::npos) return U"\t\n\r\f\a\x1B"[control];
    throw fault(message("Java has no escape \\{}", static_cast<char>(letter)));
  }
  char32_t utf16_escape() {
    const char32_t unit = digits(16, 4, 4);
    const size_t after = position_;
    if (U16_IS_LEAD(unit) && take("\\u")) {
      const char32_t second = digits(16, 4, 4);
      if (U16_IS_TRAIL(second)) return U16_GET_SUPPLEMENTARY(unit, second);
    }
    position_ = after;
    return unit;
  }

  /// After its opening bracket. Java 8 negates a class's own characters, not those of a class in
  /// it.
  Characters read_class(int depth) {
    if (depth > kDeepestClass) throw fault("its classes nest too deeply");
    const bool negated = take("^");
    Characters own;
    Characters nested;
    std::optional<Characters> left;
    const auto so_far = [&] {
      if (negated && !left && (own.isEmpty() == 0)) own.complement();
      own.addAll(nested);
      return left ? own.retainAll(*left) : own;
    };
    for (bool first = true;; first = false) {
      if (!more()) throw fault("a closing ] is missing");
      if (!first && take("]")) return so_far();
      if (take("[")) {
        nested.addAll(read_class(depth + 1));
      } else if (take("&&")) {
        left = so_far();
        own.clear();
        nested.clear();
      } else {
        own.addAll(read_class_member());
      }
    }
  }
  Characters read_class_member() {
    char32_t first = next();
    if (first == '\\') {
      if (const std::optional<Characters> set = escaped_set()) return *set;
      first = escaped_character();
    }
    if (rest().starts_with("-]") || rest().starts_with("-[") || !take("-")) {
      return range(first, first);
    }
    const char32_t last = take("\\") ? escaped_character() : next();
    if (last < first) throw fault("a range runs backwards");
    return range(first, last);
  }

  /// With their other cases, where case is ignored.
  Characters range(char32_t first, char32_t last) const {
    Characters set(static_cast<UChar32>(first), static_cast<UChar32>(last));
    if (!flags_.ignore_case) return set;
    if (flags_.unicode_case || flags_.unicode_classes) {
      return set.closeOver(USET_CASE_INSENSITIVE).removeAllStrings();
    }
    for (char32_t character = first; character <= std::min(last, U'z'); ++character) {
      if (is_letter(character)) set.add(static_cast<UChar32>(character ^ 0x20U));
    }
    return set;
  }

  void write(Characters set) {
    set.remove(0xD800, 0xDFFF);
    if (set.isEmpty() != 0) {
      out_ += "(?:(?!))";
      return;
    }
    out_ += '[';
    for (int32_t i = 0; i < set.getRangeCount(); ++i) {
      out_ += message("\\x{{{:x}}}", set.getRangeStart(i));
      if (set.getRangeEnd(i) != set.getRangeStart(i)) {
        out_ += message("-\\x{{{:x}}}", set.getRangeEnd(i));
      }
    }
    out_ += ']';
  }

  std::string_view original_;
  std::string pattern_;
  size_t position_ = 0;
  size_t groups_ = 0;
  RegexFlags flags_;
  std::vector<RegexFlags> enclosing_;
  std::string out_;
};

}  // namespace

std::string to_pcre2_syntax(std::string_view pattern, const RegexFlags& flags) {
  return Translator(pattern, flags).translate();
}

Error not_a_regex(std::string_view pattern, std::string_view why) {
  return {"bad_pattern", "{} is not a regular expression: {}", quoted_value(pattern), why};
}

}  // namespace decant::files
