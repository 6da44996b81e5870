#include "script/tokens.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "values/digits.h"

namespace decant::script {
namespace {

using Kind = Token::Kind;

bool is_in_name(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return std::isalnum(code) != 0 || byte == '_' || byte == '$' || code >= 0x80;
}

/// The length of the blank or comment that the text starts with.
size_t blank_length(std::string_view rest) {
  if (rest.starts_with("//") || rest.starts_with("<!--")) {
    return std::min(rest.find_first_of("\r\n"), rest.size());
  }
  if (rest.starts_with("/*")) return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
  if (rest.starts_with("\u00A0")) return 2;
  return std::isspace(static_cast<unsigned char>(rest[0])) != 0 ? 1 : 0;
}

/// Of a string or a regular expression, with the marks around it.
size_t quoted_length(std::string_view rest) {
  bool in_class = false;
  for (size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == '\\') {
      at += rest.substr(at + 1).starts_with("\r\n") ? 2 : 1;
    } else if (rest[at] == rest[0] && !in_class) {
      return at + 1;
    } else if (rest[at] == '\n' && rest[0] != '`') {
      return at;
    } else if (rest[0] == '/' && (rest[at] == '[' || rest[at] == ']')) {
      in_class = rest[at] == '[';
    }
  }
  return rest.size();
}

/// Whether a slash after this token divides.
bool ends_a_value(const Token& token) {
  if (token.kind == Kind::Sign) return token.is_any({")", "]", "++", "--"});
  return token.kind != Kind::None &&
         !token.is_any({"return", "typeof", "case", "in", "of", "else", "do", "void", "throw"});
}

Token first_token(std::string_view rest, const Token& before) {
  const char first = rest[0];
  if (first == '"' || first == '\'') return {Kind::String, rest.substr(0, quoted_length(rest))};
  if (first == '`') return {Kind::Template, rest.substr(0, quoted_length(rest))};
  const bool is_regex = first == '/' && !ends_a_value(before);
  const bool is_number = is_digit(first) || (first == '.' && rest.size() > 1 && is_digit(rest[1]));
  if (is_regex || is_number || is_in_name(first)) {
    size_t end = is_regex ? quoted_length(rest) : 1;
    while (end < rest.size() && (is_in_name(rest[end]) || (is_number && rest[end] == '.'))) ++end;
    if (is_regex) return {Kind::Regex, rest.substr(0, end)};
    return {is_number ? Kind::Number : Kind::Name, rest.substr(0, end)};
  }
  for (const std::string_view sign : {"===", "!==", "...", "==", "!=", "<=", ">=", "=>", "&&", "||",
                                      "??", "++", "--", "+=", "-=", "::", ".."}) {
    if (rest.starts_with(sign)) return {Kind::Sign, rest.substr(0, sign.size())};
  }
  return {Kind::Sign, rest.substr(0, 1)};
}

/// The indexes of the tokens with this text that stand directly within a bracket.
std::vector<int> directly_within(const Tokens& tokens, int opener, std::string_view text) {
  std::vector<int> found;
  const int closer = tokens.closer_of(opener);
  for (int at = opener + 1; at < closer; ++at) {
    if (tokens[at].within == opener && tokens[at].is(text)) found.push_back(at);
  }
  return found;
}

/// Of the declaration that begins with this keyword, outside all brackets.
std::vector<int> names_without_value(const Tokens& tokens, int keyword) {
  std::vector<int> names;
  for (int at = keyword + 1; at < tokens.size(); ++at) {
    if (tokens[at].within >= 0) continue;
    const Token& before = tokens[at - 1];
    const bool is_name = tokens[at].kind == Kind::Name;
    if (at == keyword + 1 || before.is(",")) {
      if (is_name && !tokens[at + 1].is("=")) names.push_back(at);
      continue;
    }
    const bool begins_statement =
        is_name && tokens[at].line > before.line && (ends_a_value(before) || before.is("}"));
    if (tokens[at].is(";") || begins_statement) break;
  }
  return names;
}

/// What to write in place of some tokens.
std::map<int, std::string> find_rewrites(const Tokens& tokens) {
  std::map<int, std::string> rewrites;
  for (int at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.is("each") && tokens[at - 1].is("for") && tokens[at + 1].is("(")) {
      const std::vector<int> ins = directly_within(tokens, at + 1, "in");
      if (ins.empty()) continue;
      rewrites[at] = "";
      rewrites[ins[0]] = "of $valuesOf(";
      rewrites[tokens.closer_of(at + 1)] = "))";
    } else if (token.is("replace") && tokens[at - 1].is(".") && tokens[at + 1].is("(")) {
      if (directly_within(tokens, at + 1, ",").size() == 2) rewrites[at] = "$replaceWithFlags";
    } else if (token.is_any({"let", "const"}) && token.within < 0 && tokens.is_variable(at)) {
      const Token& next = tokens[at + 1];
      if (next.kind != Kind::Name && !next.is_any({"{", "["})) continue;
      rewrites[at] = "var";
      // A var keeps its value from the row before, which a let must not.
      for (const int name : names_without_value(tokens, at)) {
        rewrites[name] = std::string(tokens[name].text) + " = void 0";
      }
    }
  }
  return rewrites;
}

}  // namespace

bool Token::is_any(std::initializer_list<std::string_view> words) const {
  return std::ranges::find(words, text) != words.end();
}

Tokens::Tokens(std::string_view text) {
  int line = 1;
  int open = -1;
  while (!text.empty()) {
    size_t length = blank_length(text);
    if (length == 0) {
      Token token = first_token(text, (*this)[size() - 1]);
      token.line = line;
      token.within = open;
      if (token.is_any({"(", "[", "{"})) open = size();
      if (token.is_any({")", "]", "}"})) open = (*this)[open].within;
      tokens_.push_back(token);
      length = token.text.size();
    }
    line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(length);
  }
}

const Token& Tokens::operator[](int index) const {
  static constexpr Token kNone;
  return index >= 0 && index < size() ? tokens_[index] : kNone;
}

bool Tokens::is_variable(int index) const {
  return (*this)[index].kind == Kind::Name && !(*this)[index - 1].is(".");
}

int Tokens::closer_of(int opener) const {
  int at = opener + 1;
  while (at < size() && (tokens_[at].within != opener || !tokens_[at].is_any({")", "]", "}"})))
    ++at;
  return at;
}

std::string to_standard_javascript(std::string_view text) {
  const Tokens tokens(text);
  std::string result;
  const char* copied = text.data();
  for (const auto& [index, replacement] : find_rewrites(tokens)) {
    if (index >= tokens.size()) break;
    const std::string_view old = tokens[index].text;
    result.append(copied, old.data()).append(replacement);
    copied = old.data() + old.size();
  }
  return result.append(copied, text.data() + text.size());
}

}  // namespace decant::script
