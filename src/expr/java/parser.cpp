#include "expr/java/parser.h"

#include <algorithm>

#include "expr/java/member.h"
#include "expr/java/tokens.h"

namespace decant::expr::java {
namespace {

using Sort = Token::Sort;

/// A higher one binds tighter, and 0 is no operator.
int level_of(const Token& token) {
  constexpr std::pair<std::string_view, int> kLevels[] = {
      {"||", 1},  {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5},          {"==", 6}, {"!=", 6},
      {"<", 7},   {">", 7},  {"<=", 7}, {">=", 7}, {"instanceof", 7}, {"<<", 8}, {">>", 8},
      {">>>", 8}, {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10},         {"%", 10}};
  for (const auto& [symbol, level] : kLevels) {
    if (token.text == symbol) return level;
  }
  return 0;
}

Error unknown_class(std::string_view name) {
  return Error("unknown_function", "decant knows no Java class {}", name)
      .help("docs/expressions.md lists those that it knows");
}

class Parser {
 public:
  Parser(std::string_view source, const Surroundings& surroundings)
      : tokens_(tokens_of(source)), surroundings_(surroundings) {}

  Expression whole() {
    // Every known class may go by its simple name anyway.
    while (take("import")) {
      while (peek().sort != Sort::End && !take(";")) ++position_;
    }
    Expression result = expression();
    take(";");
    if (peek().sort != Sort::End) throw expected("an operator");
    return result;
  }

 private:
  const Token& peek(size_t ahead = 0) const {
    return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
  }
  bool take(std::string_view text) {
    if (peek().text != text) return false;
    ++position_;
    return true;
  }
  Error expected(std::string_view what) const {
    return {"bad_expression", "the expression needs {} {}", what,
            peek().sort == Sort::End ? "at its end" : "before " + quoted_value(peek().text)};
  }
  void expect(std::string_view text) {
    if (!take(text)) throw expected(text);
  }
  std::string_view name() {
    if (peek().sort != Sort::Name) throw expected("a name");
    return tokens_[position_++].text;
  }

  /// Reads a part that may hold others of its own kind.
  Expression nested(Expression (Parser::*read)()) {
    if (++depth_ > kDeepestNesting)
      throw Error("bad_expression", "the expression nests more than {} deep", kDeepestNesting);
    Expression result = (this->*read)();
    --depth_;
    return result;
  }
  Expression expression() { return nested(&Parser::choice); }

  Expression choice() {
    Expression condition = operators(1);
    if (!take("?")) return condition;
    Expression then = expression();
    expect(":");
    return conditional(std::move(condition), std::move(then), expression());
  }

  Expression operators(int least) {
    Expression left = prefixed();
    for (int level = 0; (level = level_of(peek())) >= least;) {
      const std::string_view symbol = tokens_[position_++].text;
      if (symbol == "instanceof") {
        left = instance_test(std::move(left), find_type(class_name()).value_or(JavaType()));
      } else {
        left = binary(symbol, std::move(left), operators(level + 1), surroundings_.identity,
                      surroundings_.machine);
      }
    }
    return left;
  }

  Expression prefixed() {
    for (const std::string_view symbol : {"+", "-", "!", "~"}) {
      if (take(symbol)) return unary(symbol[0], nested(&Parser::prefixed));
    }
    if (const std::optional<JavaType> type = take_cast())
      return cast(*type, nested(&Parser::prefixed));
    Expression result = primary();
    while (true) {
      if (take("[")) {
        result = element(std::move(result), expression());
        expect("]");
      } else if (take(".")) {
        std::vector<Expression> object;
        object.push_back(std::move(result));
        result = member("", name(), std::move(object));
      } else {
        return result;
      }
    }
  }

  /// The names with dots between them that lie ahead, but for one that is called.
  std::vector<std::string> dotted_names(size_t ahead = 0) const {
    std::vector<std::string> names;
    for (; peek(ahead).sort == Sort::Name && names.size() < kLongestName; ahead += 2) {
      names.emplace_back(peek(ahead).text);
      if (peek(ahead + 1).text != ".") break;
    }
    return names;
  }

  std::optional<JavaType> take_cast() {
    if (peek().text != "(") return std::nullopt;
    const std::vector<std::string> names = dotted_names(1);
    const size_t closing = 2 * names.size();
    if (names.empty() || peek(closing).text != ")") return std::nullopt;
    const std::string written = join(names, ".");
    const std::optional<JavaType> type = find_type(find_class(written).value_or(written));
    const Token& next = peek(closing + 1);
    const bool operand_follows = next.sort == Sort::Name || next.sort == Sort::Literal ||
                                 next.text == "(" || next.text == "!";
    if (!type || (!type->is_primitive() && !operand_follows)) return std::nullopt;
    position_ += closing + 1;
    return type;
  }

  std::string_view class_name() {
    const std::vector<std::string> names = dotted_names();
    if (names.empty()) throw expected("a class");
    position_ += 2 * names.size() - 1;
    if (const auto known = find_class(join(names, "."))) return *known;
    throw unknown_class(join(names, "."));
  }

  Expression primary() {
    if (peek().sort == Sort::Literal) return literal(tokens_[position_++].value);
    if (take_array("String"))
      return use_member({"String[]", "new", false, list("}")}, surroundings_.machine);
    if (take("new")) return member(class_name(), "new", {});
    if (peek().sort == Sort::Name) return named();
    if (!take("(")) throw expected("a value");
    Expression result = expression();
    expect(")");
    return result;
  }

  /// A field, or a class and its static member.
  Expression named() {
    if (std::optional<Expression> field = surroundings_.find_field(peek().text)) {
      ++position_;
      return *std::move(field);
    }
    std::vector<std::string> names = dotted_names();
    if (names.size() == 1 && peek(1).text == "(")
      throw Error("unknown_function", "the method {} needs a class or an object before it",
                  names[0]);
    names.pop_back();
    for (std::vector<std::string> path = names; !path.empty(); path.pop_back()) {
      if (const auto owner = find_class(join(path, "."))) {
        position_ += 2 * path.size();
        return member(*owner, name(), {});
      }
    }
    if (names.size() > 1) throw unknown_class(join(names, "."));
    return surroundings_.other_name(name());
  }

  Expression member(std::string_view owner, std::string_view member_name,
                    std::vector<Expression> arguments) {
    const bool is_call = take("(");
    for (Expression& argument : is_call ? list(")") : std::vector<Expression>())
      arguments.push_back(std::move(argument));
    return use_member({owner, member_name, !is_call, std::move(arguments)}, surroundings_.machine);
  }

  /// Takes `new Class[] {`.
  bool take_array(std::string_view element) {
    const std::string_view wanted[] = {"new", element, "[", "]", "{"};
    for (size_t i = 0; i < std::size(wanted); ++i) {
      if (peek(i).text != wanted[i]) return false;
    }
    position_ += std::size(wanted);
    return true;
  }

  /// An Object[] stands for its elements, which is how Kettle's Janino passes any number of them.
  std::vector<Expression> list(std::string_view end) {
    std::vector<Expression> items;
    bool is_spread = false;
    while (!take(is_spread ? "}" : end)) {
      if (!items.empty()) expect(",");
      if (!is_spread) is_spread = take_array("Object");
      items.push_back(expression());
    }
    if (is_spread) expect(end);
    return items;
  }

  static constexpr size_t kLongestName = 20;

  std::vector<Token> tokens_;
  size_t position_ = 0;
  const Surroundings& surroundings_;
  int depth_ = 0;
};

}  // namespace

Expression parse(std::string_view source, const Surroundings& surroundings) {
  return Parser(source, surroundings).whole();
}

}  // namespace decant::expr::java
