#include <algorithm>
#include <array>

#include "expr/condition.h"
#include "values/conversion.h"
#include "values/decimal.h"
#include "values/digits.h"

namespace decant::expr {
namespace {

using Test = Condition::Test;
using Join = Condition::Join;

/// In the order of Test and of Join. The joins go from the loosest to the tightest.
constexpr std::array<std::string_view, 14> kTests = {
    "=",       "<>",          "<",  "<=",       ">",           ">=",        "matches",
    "is null", "is not null", "in", "contains", "starts with", "ends with", "like"};
constexpr std::array<std::string_view, 3> kJoins = {"or", "xor", "and"};
constexpr std::array<std::string_view, 7> kReserved = {"and",  "or",    "xor", "not",
                                                       "true", "false", "null"};

struct TypeWord {
  std::string_view word;
  Type type;
};
constexpr std::array<TypeWord, 4> kTypeWords = {{{"date", Type::Date},
                                                 {"timestamp", Type::Timestamp},
                                                 {"decimal", Type::BigNumber},
                                                 {"number", Type::Number}}};

bool is_name_byte(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_' || (byte & 0x80) != 0;
}

bool is_reserved(std::string_view word) {
  return std::ranges::find(kReserved, to_lower(word)) != kReserved.end();
}

/// The narrowest type that holds all the digits of a number.
std::optional<Type> type_of_number(std::string_view text) {
  const auto exact = Decimal::parse(text);
  if (!exact) return std::nullopt;
  if (text.find_first_of(".eE") == std::string_view::npos) {
    return exact->to_integer() ? Type::Integer : Type::BigNumber;
  }
  const auto rounded = Decimal::parse(java_text(exact->to_number()));
  return rounded && rounded->compare(*exact) == 0 ? Type::Number : Type::BigNumber;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  Condition whole() {
    Condition condition = joined(0);
    skip_blanks();
    if (!rest_.empty()) throw expected("and, or or the end");
    return condition;
  }

 private:
  Error expected(std::string_view what) const {
    return Error("bad_condition", "the condition needs {} {}", what,
                 rest_.empty() ? "at its end" : "before " + quoted_value(rest_))
        .help("write it like: \"unit price\" > 10 and dept in ('a', 'b') and name is not null");
  }

  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool at(char symbol) {
    skip_blanks();
    return rest_.starts_with(symbol);
  }

  /// Takes symbols or whole words, with any blanks between them.
  bool take(std::string_view tokens) {
    const std::string_view before = rest_;
    for (const std::string& token : split(tokens, " ")) {
      skip_blanks();
      const bool word_goes_on = is_name_byte(token[0]) && rest_.size() > token.size() &&
                                is_name_byte(rest_[token.size()]);
      if (word_goes_on || !equals_ignoring_case(rest_.substr(0, token.size()), token)) {
        rest_ = before;
        return false;
      }
      rest_.remove_prefix(token.size());
    }
    return true;
  }

  std::string take_bytes(size_t count) {
    std::string text(rest_.substr(0, count));
    rest_.remove_prefix(text.size());
    return text;
  }

  /// A quote inside is written twice.
  std::string quoted(char quote) {
    if (!at(quote)) throw expected("a text in quotes");
    std::string text;
    while (true) {
      const size_t end = rest_.find(quote, 1);
      if (end == std::string_view::npos) throw expected("a closing quote for the text");
      text += rest_.substr(1, end - 1);
      rest_.remove_prefix(end + 1);
      if (!rest_.starts_with(quote)) return text;
      text += quote;
    }
  }

  std::string field(std::string_view wanted) {
    const bool in_quotes = at('"');
    const size_t length = std::ranges::find_if_not(rest_, is_name_byte) - rest_.begin();
    if (!in_quotes && (length == 0 || is_digit(rest_[0]) || is_reserved(rest_.substr(0, length)))) {
      throw expected(wanted);
    }
    std::string name = in_quotes ? quoted('"') : take_bytes(length);
    if (name.empty()) throw expected(wanted);
    return name;
  }

  std::optional<Constant> typed_constant() {
    const std::string_view before = rest_;
    for (const auto& [word, type] : kTypeWords) {
      if (take(word) && at('\'')) {
        Constant constant{type, quoted('\'')};
        constant.value({});
        if (is_temporal(type) && constant.text->find_first_of("Zz+-", 10) != std::string::npos) {
          throw Error("bad_condition", "{} has an offset", quoted_value(*constant.text))
              .help("write the time as the run's zone shows it");
        }
        return constant;
      }
      rest_ = before;
    }
    return std::nullopt;
  }

  std::optional<Constant> bare_constant() {
    if (at('\'')) return Constant{Type::String, quoted('\'')};
    if (rest_.starts_with("${") && rest_.find('}') != std::string_view::npos) {
      return Constant{Type::String, take_bytes(rest_.find('}') + 1)};
    }
    if (rest_.substr(0, 1).find_first_of("0123456789+-.") == 0) {
      const size_t length = rest_.find_first_not_of("0123456789+-.eE");
      const auto type = type_of_number(rest_.substr(0, length));
      if (!type) throw expected("a number, or a date in quotes,");
      return Constant{*type, take_bytes(length)};
    }
    if (take("null")) return Constant{};
    if (take("true")) return Constant{Type::Boolean, "true"};
    if (take("false")) return Constant{Type::Boolean, "false"};
    return typed_constant();
  }

  std::optional<Constant> constant() {
    auto result = bare_constant();
    if (result && take("format")) result->mask = quoted('\'');
    return result;
  }

  void list(Condition& condition) {
    if (take(")")) return;
    do {
      auto item = constant();
      if (!item) throw expected("a value, such as 1 or 'a',");
      condition.constants.push_back(std::move(*item));
    } while (take(","));
    if (!take(")")) throw expected("a comma or a closing bracket");
  }

  Test test() {
    if (take("!=")) return Test::NotEqual;
    if (take("<>")) return Test::NotEqual;
    if (take("==")) return Test::Equal;
    // From the end, so that "<=" goes before "<".
    for (size_t i = kTests.size(); i-- > 0;) {
      if (take(kTests[i])) return static_cast<Test>(i);
    }
    skip_blanks();
    throw expected("a test, such as =, <, in, like or is null,");
  }

  Condition comparison() {
    Condition condition;
    condition.left = field("a field");
    condition.negated = take("not");
    condition.test = test();
    if (!condition.has_right_side()) return condition;
    if (condition.test == Test::In && take("(")) {
      list(condition);
    } else if (auto value = condition.test == Test::In ? std::nullopt : constant()) {
      condition.constants = {std::move(*value)};
    } else {
      condition.right = field(condition.test == Test::In ? "a list in brackets" : "a value");
    }
    return condition;
  }

  Condition single() {
    bool negated = false;
    while (take("not")) negated = !negated;
    Condition condition;
    if (take("(")) {
      if (++depth_ > kDeepestCondition) {
        throw Error("bad_condition", "conditions nest more than {} deep", kDeepestCondition);
      }
      condition = joined(0);
      if (!take(")")) throw expected("a closing bracket");
      --depth_;
    } else if (take("false")) {
      condition.negated = true;
    } else if (!take("true")) {
      condition = comparison();
    }
    condition.negated = condition.negated != negated;
    return condition;
  }

  Condition joined(size_t level) {
    if (level == kJoins.size()) return single();
    Condition group;
    do {
      group.parts.push_back(joined(level + 1));
      group.parts.back().join = static_cast<Join>(level);
    } while (take(kJoins[level]));
    if (group.parts.size() > 1) return group;
    return std::move(group.parts.front());
  }

  std::string_view rest_;
  int depth_ = 0;
};

std::string in_quotes(std::string_view text, const std::string& quote) {
  return quote + replace_all(text, quote, quote + quote) + quote;
}

std::string field_text(const std::string& name) {
  const bool bare = std::ranges::all_of(name, is_name_byte) && !is_digit(name[0]);
  return bare && !is_reserved(name) ? name : in_quotes(name, "\"");
}

std::string constant_text(const Constant& constant) {
  if (!constant.text) return "null";
  std::string text = *constant.text;
  if (constant.type == Type::Number && type_of_number(text) == Type::Integer) text += ".0";
  if (constant.type == Type::String) {
    text = in_quotes(text, "'");
  } else if (constant.type != Type::Boolean && type_of_number(text) != constant.type) {
    const auto named = std::ranges::find(kTypeWords, constant.type, &TypeWord::type);
    text = message("{} '{}'", named->word, text);
  }
  return constant.mask.empty() ? text : text + " format " + in_quotes(constant.mask, "'");
}

std::string comparison_text(const Condition& condition) {
  std::string start =
      message("{} {}", field_text(condition.left), kTests[static_cast<size_t>(condition.test)]);
  if (!condition.has_right_side()) return start;
  if (!condition.right.empty()) return start + " " + field_text(condition.right);
  std::vector<std::string> items;
  items.reserve(condition.constants.size());
  for (const Constant& constant : condition.constants) items.push_back(constant_text(constant));
  return start + " " + (condition.test == Test::In ? "(" + join(items, ", ") + ")" : items.front());
}

/// Whether its text has a join outside any brackets.
bool is_open(const Condition& condition) {
  if (condition.negated || condition.parts.empty()) return false;
  return condition.parts.size() > 1 || is_open(condition.parts.front());
}

std::string parts_text(const std::vector<Condition>& parts) {
  if (parts.size() == 1) return to_text(parts.front());
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) {
    // Kettle goes from left to right, where the text has precedence.
    if (i > 1 && parts[i].join > parts[i - 1].join) text = "(" + text + ")";
    if (i > 0) text += message(" {} ", kJoins[static_cast<size_t>(parts[i].join)]);
    text += is_open(parts[i]) ? "(" + to_text(parts[i]) + ")" : to_text(parts[i]);
  }
  return text;
}

}  // namespace

Condition parse_condition(std::string_view text) { return Parser(text).whole(); }

std::string to_text(const Condition& condition) {
  const bool single = condition.parts.empty();
  if (single && condition.test == Test::True) return condition.negated ? "false" : "true";
  const std::string text = single ? comparison_text(condition) : parts_text(condition.parts);
  return condition.negated ? "not (" + text + ")" : text;
}

}  // namespace decant::expr
