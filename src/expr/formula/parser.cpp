#include "expr/formula/parser.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "values/unicode.h"

namespace decant::expr::formula {
namespace {

using Kind = Item::Kind;

/// Changes `left` to the result. Neither is missing.
using Apply = void (*)(Item& left, const Item& right, const Rules& rules);

/// LibFormula takes what is not a number for 0.
Number operand(const Item& item, const Rules& rules) {
  return rules.kettle() ? rules.try_number(item).value_or(Number()) : rules.number(item);
}

template <typename Operation>
void calculate(Item& left, const Item& right, const Rules& rules) {
  left.number = Operation()(operand(left, rules), operand(right, rules));
  left.kind = Kind::Exact;
  left.untyped = false;
  left.text.clear();
}

void raise(Item& left, const Item& right, const Rules& rules) {
  left = {.kind = Kind::Real,
          .real = std::pow(operand(left, rules).to_double(), operand(right, rules).to_double())};
}

void append(Item& left, const Item& right, const Rules& rules) {
  if (left.kind != Kind::Text) left = Item::of_text(rules.text(left));
  left.untyped = false;
  left.text += right.kind == Kind::Text ? right.text : rules.text(right);
}

template <bool kWanted>
void equate(Item& left, const Item& right, const Rules& rules) {
  left = Item::of_logical(rules.equal(left, right) == kWanted);
}

template <typename Test>
void order(Item& left, const Item& right, const Rules& rules) {
  left = Item::of_logical(Test()(rules.compare(left, right), 0));
}

struct Operator {
  std::string_view symbol;
  /// A higher one binds tighter.
  int level;
  Apply apply;
};

constexpr Operator kOperators[] = {
    {"<>", 0, equate<false>},
    {"<=", 0, order<std::less_equal<>>},
    {">=", 0, order<std::greater_equal<>>},
    {"<", 0, order<std::less<>>},
    {">", 0, order<std::greater<>>},
    {"=", 0, equate<true>},
    {"&", 1, append},
    {"+", 2, calculate<std::plus<>>},
    {"-", 2, calculate<std::minus<>>},
    {"*", 3, calculate<std::multiplies<>>},
    {"/", 3, calculate<std::divides<>>},
    {"^", 4, raise},
};
constexpr int kLevels = 5;

/// Operators of one level, from left to right. It is flat, so its length has no limit.
struct Chain {
  Term first;
  std::vector<std::pair<Apply, Term>> rest;
  const Rules* rules;

  Item operator()(const Row& row) const {
    Item result = first.evaluate(row);
    for (const auto& [apply, term] : rest) {
      if (result.is_absent()) return {};
      const Item next = term.evaluate(row);
      if (next.is_absent()) return {};
      apply(result, next, *rules);
    }
    return result;
  }
};

Type result_type(const Operator& with, Type left, Type right) {
  if (with.level <= 1) return with.level == 0 ? Type::Boolean : Type::String;
  if (with.level == 2 && is_temporal(left) && !is_temporal(right)) return left;
  if (with.symbol == "^" || left == Type::Number || right == Type::Number) return Type::Number;
  return left == Type::Integer && right == Type::Integer && with.symbol != "/" ? Type::Integer
                                                                               : Type::BigNumber;
}

Term constant(Item item, Type type) {
  return {[item = std::move(item)](const Row&) { return item; }, type};
}

/// LibFormula reads Java's \uXXXX anywhere in a formula.
std::string with_escapes_read(std::string_view text) {
  const std::u16string units = to_utf16(text);
  std::u16string out;
  for (size_t i = 0; i < units.size(); ++i) {
    const std::string digits =
        units.compare(i, 2, u"\\u") == 0 ? to_utf8(units.substr(i + 2, 4)) : "";
    uint16_t unit = 0;
    if (digits.size() == 4 &&
        std::from_chars(digits.data(), digits.data() + 4, unit, 16).ptr == digits.data() + 4) {
      out += static_cast<char16_t>(unit);
      i += 5;
    } else {
      out += units[i];
      if (units.compare(i, 2, u"\\\\") == 0) out += units[++i];
    }
  }
  return to_utf8(out);
}

class Parser {
 public:
  Parser(std::string_view text, const Rules& rules,
         const std::function<Term(const std::string&)>& field)
      : rest_(text), rules_(rules), field_(field) {}

  Term formula() {
    Term term = expression();
    if (!rest().empty()) throw expected("an operator");
    return term;
  }

 private:
  /// After blanks, and comments from -- to the end of the line.
  std::string_view rest() {
    while (!rest_.empty()) {
      const size_t comment =
          rest_.starts_with("--") ? rest_.find_first_of("\r\n") : std::string::npos;
      if (comment == std::string::npos && static_cast<unsigned char>(rest_[0]) > ' ') break;
      rest_.remove_prefix(comment == std::string::npos ? 1 : comment);
    }
    return rest_;
  }
  bool take(std::string_view symbol) {
    if (!rest().starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }
  std::string_view take_while(std::string_view bytes) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(bytes));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  Error expected(std::string_view what) {
    Error error("bad_formula", "the formula needs {} {}", what,
                rest().empty() ? "at its end" : "before " + quoted_value(rest_));
    return rest_.starts_with(',') ? error.help("arguments have ; between them") : error;
  }
  void expect(std::string_view symbol) {
    if (!take(symbol)) throw expected(symbol);
  }

  Term expression() {
    if (++depth_ > kDeepestNesting)
      throw Error("bad_formula", "the formula nests more than {} deep", kDeepestNesting);
    Term term = chain(0);
    --depth_;
    return term;
  }

  Term chain(int level) {
    if (level == kLevels) return signed_value();
    Chain made{chain(level + 1), {}, &rules_};
    Type type = made.first.type;
    const auto is_next = [&](const Operator& each) {
      return each.level == level && take(each.symbol);
    };
    for (const Operator* found = nullptr;
         (found = std::ranges::find_if(kOperators, is_next)) != std::end(kOperators);) {
      made.rest.emplace_back(found->apply, chain(level + 1));
      type = result_type(*found, type, made.rest.back().second.type);
    }
    if (made.rest.empty()) return std::move(made.first);
    return {std::move(made), type};
  }

  Term with_operator(Term left, Apply apply, Term right, Type type) const {
    Chain made{std::move(left), {}, &rules_};
    made.rest.emplace_back(apply, std::move(right));
    return {std::move(made), type};
  }

  /// A sign binds tighter than ^, so -2^2 is 4.
  Term signed_value() {
    const bool negative = !take("+") && take("-");
    Term term = value();
    if (take("%"))
      term = with_operator(std::move(term), calculate<std::divides<>>,
                           constant(Item::of_integer(100), Type::Integer), Type::BigNumber);
    if (!negative) return term;
    const Type type = is_numeric(term.type) ? term.type : Type::BigNumber;
    const Apply negate = [](Item& left, const Item& right, const Rules& rules) {
      left = Item::of_number(Number() - rules.number(right));
    };
    return with_operator(constant(Item::of_integer(0), type), negate, std::move(term), type);
  }

  Term value() {
    if (take("\"")) return constant(Item::of_text(quoted()), Type::String);
    if (take("[")) return field();
    if (take("{")) return array();
    if (take("(")) {
      Term term = expression();
      expect(")");
      term.is_field = false;
      return term;
    }
    return !rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.') ? number() : call();
  }

  /// After its opening quote. Two quotes stand for one.
  std::string quoted() {
    std::string text;
    while (true) {
      const size_t end = rest_.find('"');
      if (end == std::string::npos) throw expected("a closing quote for the text");
      text += rest_.substr(0, end);
      rest_.remove_prefix(end + 1);
      if (!rest_.starts_with('"')) return text;
      text += '"';
      rest_.remove_prefix(1);
    }
  }

  Term field() {
    std::string name;
    if (rest_.starts_with('"')) {
      take("\"");
      name = quoted();
    } else {
      name = rest_.substr(0, rest_.find(']'));
      rest_.remove_prefix(name.size());
    }
    expect("]");
    return field_(name);
  }

  Term number() {
    std::string text(take_while("0123456789."));
    if (!take_while("eE").empty()) {
      text += "e" + std::string(take_while("+-"));
      text += take_while("0123456789");
    }
    const std::optional<Number> number = Number::parse(text);
    if (!number) throw Error("bad_formula", "{} is not a number", quoted_value(text));
    return constant(Item::of_number(*number),
                    number->scale() > 0 ? Type::BigNumber : Type::Integer);
  }

  Term array() {
    std::vector<Term> terms;
    if (!rest().starts_with('}')) terms.push_back(expression());
    while (take(";") || take("|")) terms.push_back(expression());
    expect("}");
    if (terms.empty()) return constant(Item::of_array({}), Type::String);
    return call_of("ARRAYCONCATENATE", std::move(terms), rules_);
  }

  Term call() {
    const std::string_view name =
        take_while("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.");
    if (name.empty()) throw expected("a value");
    if (!take("(")) {
      throw Error("bad_formula", "{} is neither a field nor a call", name)
          .help(message("write [{0}] for a field, or {0}() for a function", name));
    }
    std::vector<Term> arguments;
    for (bool more = !rest().starts_with(')'); more; more = take(";")) {
      const bool omitted = rest().starts_with(';') || rest().starts_with(')');
      arguments.push_back(omitted ? constant({Kind::Omitted}, Type::String) : expression());
    }
    expect(")");
    return call_of(name, std::move(arguments), rules_);
  }

  std::string_view rest_;
  const Rules& rules_;
  const std::function<Term(const std::string&)>& field_;
  int depth_ = 0;
};

}  // namespace

Term parse(std::string_view text, const Rules& rules,
           const std::function<Term(const std::string&)>& field) {
  const std::string source = rules.kettle() ? with_escapes_read(text) : std::string(text);
  return Parser(source, rules, field).formula();
}

}  // namespace decant::expr::formula
