#include "script/review.h"

#include <algorithm>
#include <cctype>

#include "base/diagnostic.h"
#include "script/engine.h"
#include "script/tokens.h"
#include "script/vocabulary.h"

namespace decant::script {
namespace {

using Kind = Token::Kind;

bool is_capitalised(std::string_view name) {
  return std::isupper(static_cast<unsigned char>(name[0])) != 0;
}

[[noreturn]] void refuse(const Source& script, const Token& token, std::string_view what) {
  throw Error("unsupported_script", "line {} of the script \"{}\": decant does not support {}",
              token.line, script.name, what)
      .help("docs/scripts.md lists the functions and Java classes that scripts may use");
}

/// Rhino's XML syntax would otherwise be called a syntax error.
void refuse_xml(const Source& script, const Tokens& tokens) {
  for (int at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    const bool is_literal =
        token.is("<") && tokens[at - 1].is_any({"=", "(", "return"}) && !tokens[at + 1].is("=");
    const bool is_class = tokens[at - 1].is("new") && token.is_any({"XML", "XMLList", "Namespace"});
    if (is_literal || is_class || token.is_any({"..", "::"})) {
      refuse(script, token, "XML within JavaScript (E4X)");
    }
  }
}

/// What some scripts say of themselves.
struct Declared {
  /// Whatever they might define: functions, variables, parameters and members.
  std::set<std::string_view> names;
  bool uses_java = false;
  bool imports = false;
  bool loads_code = false;

  void add(const Tokens& tokens) {
    for (int at = 0; at < tokens.size(); ++at) {
      const Token& token = tokens[at];
      if (token.kind == Kind::String && token.text.size() > 2) {
        names.insert(token.text.substr(1, token.text.size() - 2));
      }
      if (token.kind != Kind::Name) continue;
      const bool is_method = tokens[at + 1].is("(") && tokens[tokens.closer_of(at + 1) + 1].is("{");
      if (is_method || tokens[at - 1].is_any({"var", "let", "const", "class"}) ||
          tokens[at + 1].is_any({"=", ":"})) {
        names.insert(token.text);
      }
      uses_java |= token.is_any({"Packages", "java", "javax", "org", "com", "_step_", "_entry_",
                                 "row", "rowMeta", "getInputRowMeta", "getOutputRowMeta",
                                 "parent_job", "previous_result", "rows"});
      imports |= token.is_any({"importPackage", "JavaImporter"});
      loads_code |= token.is_any({"LoadScriptFile", "eval"});
    }
  }
};

/// Follows `java.util.Calendar.YEAR` from its first name.
void review_java_name(const Source& script, const Tokens& tokens, int first) {
  const auto& classes = vocabulary().classes;
  const bool is_surely_java = tokens[first].is_any({"Packages", "java", "javax"});
  std::string name(tokens[first].is("Packages") ? "" : tokens[first].text);
  int at = first;
  for (; tokens[at + 1].is(".") && tokens[at + 2].kind == Kind::Name; at += 2) {
    const std::string_view part = tokens[at + 2].text;
    if (const auto found = classes.find(name); found != classes.end()) {
      if (found->second.contains(part)) return;
      refuse(script, tokens[at + 2], message("the Java member {}.{}", name, part));
    }
    if (at > first && is_capitalised(tokens[at].text)) break;
    name += message("{}{}", name.empty() ? "" : ".", part);
  }
  // "net.toFixed(2)" and "com.Name" are about fields.
  const bool names_a_class = at > first + 2 && is_capitalised(tokens[at].text);
  if (at == first || classes.contains(name) || (!is_surely_java && !names_a_class)) return;
  const auto next = classes.lower_bound(name + ".");
  if (next != classes.end() && next->first.starts_with(name + ".")) return;
  const bool is_class = names_a_class || tokens[at + 1].is("(");
  refuse(script, tokens[at], message("the Java {} {}", is_class ? "class" : "package", name));
}

bool is_imported_class(std::string_view name) {
  return std::ranges::any_of(vocabulary().classes, [&](const auto& each) {
    return each.first.ends_with(message(".{}", name));
  });
}

void review_names(const Source& script, const Tokens& tokens, const Declared& declared) {
  const Vocabulary& known = vocabulary();
  for (int at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (!tokens.is_variable(at) || declared.names.contains(token.text)) continue;
    if (token.is_any({"Packages", "java", "javax", "org", "com", "net", "edu"})) {
      review_java_name(script, tokens, at);
    } else if (known.lacking.contains(token.text) && tokens[at + 1].is("(")) {
      refuse(script, token, message("the function {}", token.text));
    } else if (declared.imports && !declared.loads_code && tokens[at - 1].is("new") &&
               !known.globals.contains(token.text) && !is_imported_class(token.text)) {
      refuse(script, token, message("the Java class {}", token.text));
    }
  }
}

/// A method that neither decant nor the scripts define can only be Java's.
void review_methods(const Source& script, const Tokens& tokens, const Declared& declared) {
  for (int at = 1; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.kind != Kind::Name || !tokens[at - 1].is(".") || !tokens[at + 1].is("(")) continue;
    if (declared.names.contains(token.text) || vocabulary().methods.contains(token.text)) continue;
    if (!is_imported_class(token.text)) {
      refuse(script, token, message("the Java method {}", token.text));
    }
  }
}

}  // namespace

void review(const std::vector<Source>& scripts, const ReviewSettings& settings) {
  Engine engine({});
  Declared declared{.uses_java = settings.has_java_fields, .loads_code = settings.is_part};
  std::vector<Tokens> tokens;
  for (const Source& script : scripts) {
    refuse_xml(script, tokens.emplace_back(script.text));
    unwrapping_fatal([&] { engine.compile(script); });
    declared.add(tokens.back());
  }
  for (size_t i = 0; i < scripts.size(); ++i) {
    review_names(scripts[i], tokens[i], declared);
    if (declared.uses_java && !declared.loads_code) review_methods(scripts[i], tokens[i], declared);
  }
}

}  // namespace decant::script
