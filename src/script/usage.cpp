#include "script/usage.h"

#include <algorithm>
#include <array>

#include "script/vocabulary.h"

namespace decant::script {
namespace {

using Kind = Token::Kind;

bool is_arithmetic(const Token& token) {
  return token.is_any({"*", "/", "%", "+", "-", "<", ">", "<=", ">="});
}

bool is_literal(const Token& token) {
  return token.kind == Kind::String || token.kind == Kind::Number ||
         token.is_any({"null", "undefined", "true", "false"});
}

bool is_argument_of_plain_function(const Tokens& tokens, int at) {
  const int opener = tokens[at].within;
  if (!tokens[at - 1].is_any({"(", ","}) || !tokens[at + 1].is_any({")", ","})) return false;
  if (!tokens[opener].is("(")) return false;
  if (tokens[opener - 2].is(".")) return tokens[opener - 3].is("Math");
  return vocabulary().taking_values.contains(tokens[opener - 1].text);
}

/// Whether this use of a variable unwraps it, or does not read it.
bool takes_value(const Tokens& tokens, int at) {
  const Token& before = tokens[at - 1];
  const Token& after = tokens[at + 1];
  if (after.is_any({".", "[", "=", "+=", "-="}) || is_arithmetic(before)) return true;
  if (before.is_any({"typeof", "!"}) || after.is("instanceof")) return false;
  if (is_arithmetic(after) || (before.is_any({"+=", "-="}) && after.is(";"))) return true;
  if (before.is_any({"==", "!="})) return is_literal(tokens[at - 2]);
  if (after.is_any({"==", "!="}))
    return !before.is_any({"===", "!=="}) && is_literal(tokens[at + 2]);
  return is_argument_of_plain_function(tokens, at);
}

/// Whether this reaches variables by a name that is only known when the script runs.
bool builds_name(const Tokens& tokens, int at) {
  const Token& token = tokens[at];
  if (token.kind == Kind::Template) {
    return std::ranges::any_of(
        std::array{"eval(", "globalThis", "Function(", "this["},
        [&](const char* way) { return token.text.find(way) != std::string_view::npos; });
  }
  return token.is_any({"eval", "globalThis", "Function"}) ||
         (token.is("this") && !tokens[at + 1].is("."));
}

}  // namespace

Usage::Usage(std::span<const Source> scripts) : scripts_(scripts) {
  for (const Source& script : scripts) {
    const Tokens& tokens = tokens_.emplace_back(script.text);
    for (int at = 0; at < tokens.size(); ++at) {
      loads_files_ |= tokens[at].is("LoadScriptFile");
      computes_names_ |= tokens[at].kind == Kind::Template ||
                         tokens[at].is_any({"eval", "this", "globalThis", "Function"});
      builds_names_ |= builds_name(tokens, at);
      words_.insert(tokens[at].text);
      if (!tokens.is_variable(at)) continue;
      redefines_function_ |= (tokens[at - 1].is("function") || tokens[at + 1].is("=")) &&
                             vocabulary().taking_values.contains(tokens[at].text);
      if (!takes_value(tokens, at)) seen_as_objects_.insert(tokens[at].text);
    }
  }
}

bool Usage::may_name(std::string_view name) const {
  if (loads_files_ || words_.contains(name)) return true;
  return computes_names_ && std::ranges::any_of(scripts_, [&](const Source& script) {
           return script.text.find(name) != std::string::npos;
         });
}

bool Usage::sees_only_value(std::string_view name) const {
  return !computes_names_ && !loads_files_ && !redefines_function_ &&
         !seen_as_objects_.contains(name);
}

std::optional<std::vector<std::string>> Usage::first_arguments(std::string_view function) const {
  if (loads_files_) return std::nullopt;
  std::vector<std::string> found;
  for (const Tokens& tokens : tokens_) {
    for (int at = 0; at < tokens.size(); ++at) {
      if (!tokens[at].is(function)) continue;
      const Token& first = tokens[at + 2];
      const bool is_plain = first.kind == Kind::String && tokens[at + 3].is(",") &&
                            first.text.find('\\') == std::string_view::npos;
      if (!is_plain) return std::nullopt;
      found.emplace_back(first.text.substr(1, first.text.size() - 2));
    }
  }
  return found;
}

}  // namespace decant::script
