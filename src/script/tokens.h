#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace decant::script {

/// A word or sign of JavaScript.
struct Token {
  enum class Kind { None, Name, Number, String, Template, Regex, Sign };

  Kind kind = Kind::None;
  std::string_view text;
  int line = 0;
  /// The index of the innermost bracket around it, or -1. A closing bracket has its own opener's.
  int within = -1;

  bool is(std::string_view word) const { return text == word; }
  bool is_any(std::initializer_list<std::string_view> words) const;
};

/// A script without its blanks and comments. Any text will do, so faults are for the compiler to
/// find. It points into the text.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  int size() const { return static_cast<int>(tokens_.size()); }
  /// Of the kind None outside the script.
  const Token& operator[](int index) const;
  /// Whether it is a name that does not follow a dot.
  bool is_variable(int index) const;
  /// The index of the bracket that closes this one, or `size()`.
  int closer_of(int opener) const;

 private:
  std::vector<Token> tokens_;
};

/// Rewrites, within its lines, what Rhino or a script that runs again and again needs and the
/// standard lacks: `for each`, flags as a third argument of `replace`, and `let` and `const` at the
/// top.
std::string to_standard_javascript(std::string_view text);

}  // namespace decant::script
