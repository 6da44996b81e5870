#include "files/json/json_path_syntax.h"

#include "base/diagnostic.h"
#include "files/json/json_reader.h"
#include "files/memory_source.h"

namespace decant::files {
namespace {

using Kind = JsonPathStep::Kind;
using Test = JsonFilter::Test;

constexpr int kDeepestFilter = 50;
constexpr size_t kMostSteps = 500;
constexpr std::string_view kEndsOperand = " )=!<>&|";

constexpr std::pair<std::string_view, Test> kOperators[] = {
    {"==", Test::Equal},          {"!=", Test::NotEqual}, {"<=", Test::LessOrEqual},
    {">=", Test::GreaterOrEqual}, {"<", Test::Less},      {">", Test::Greater},
    {"=~", Test::Matches},        {"in", Test::In},       {"nin", Test::NotIn},
    {"contains", Test::Contains}, {"all", Test::All},     {"size", Test::Size},
    {"empty", Test::Empty},
};

class PathParser {
 public:
  explicit PathParser(std::string_view text) : text_(text), rest_(text) {}

  std::vector<JsonPathStep> whole() {
    if (!take("$")) take("@");
    return steps(false);
  }

 private:
  Error fault(std::string_view expected) const {
    return Error("bad_path", "{} is not a JSONPath: expected {} at character {}",
                 quoted_value(text_), expected, text_.size() - rest_.size() + 1);
  }

  bool take(std::string_view word) {
    const bool found = equals_ignoring_case(rest_.substr(0, word.size()), word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  bool take_word(std::string_view word) {
    rest_ = trim(rest_);
    return take(word);
  }

  void expect(std::string_view word) {
    if (!take_word(word)) throw fault(quoted_value(word));
  }

  std::string_view take_until(std::string_view stops) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(word.size());
    return word;
  }

  /// From the opening character to its next unescaped occurrence.
  std::string take_quoted(bool keeps_escapes) {
    const char quote = rest_.front();
    std::string text;
    for (size_t i = 1; i < rest_.size(); ++i) {
      if (rest_[i] == quote) {
        rest_.remove_prefix(i + 1);
        return text;
      }
      if (rest_[i] == '\\' && i + 1 < rest_.size()) {
        if (keeps_escapes) text += '\\';
        ++i;
      }
      text += rest_[i];
    }
    throw fault("a closing quote");
  }

  bool at_quote() {
    rest_ = trim(rest_);
    return rest_.starts_with('\'') || rest_.starts_with('"');
  }

  std::vector<JsonPathStep> steps(bool in_filter) {
    std::vector<JsonPathStep> path;
    while (!rest_.empty()) {
      if (path.size() > kMostSteps) throw fault("the end");
      if (take("[")) {
        path.push_back(bracket());
        continue;
      }
      if (take("..")) {
        path.push_back({Kind::Scan});
      } else if (!take(".")) {
        if (in_filter) break;
        throw fault(R"("." or "[")");
      }
      if (!rest_.starts_with('[')) path.push_back(dotted(in_filter));
    }
    return path;
  }

  JsonPathStep dotted(bool in_filter) {
    if (take("*")) return {Kind::Wildcard};
    if (take("length()") || take("size()")) return {Kind::Length};
    const std::string_view key = take_until(in_filter ? ".[ )=!<>&|" : ".[");
    if (key.empty()) throw fault("a key");
    if (key.ends_with("()") || key.ends_with('(')) throw fault("no function but length()");
    return {Kind::Keys, {std::string(key)}};
  }

  JsonPathStep bracket() {
    JsonPathStep step;
    if (take_word("*")) {
      step.kind = Kind::Wildcard;
    } else if (take("?")) {
      const size_t roots = roots_;
      expect("(");
      step = {.kind = Kind::Filter, .filter = std::make_shared<JsonFilter>(joined(Test::Or))};
      step.needs_root = roots_ > roots;
      expect(")");
    } else if (at_quote()) {
      do {
        if (!at_quote()) throw fault("a key in quotes");
        step.keys.push_back(take_quoted(false));
      } while (take_word(","));
    } else {
      step = positions();
    }
    expect("]");
    return step;
  }

  std::optional<int64_t> position() {
    const std::string_view word = trim(take_until(",:]"));
    const auto number = parse_integer(word);
    if (!number && !word.empty()) throw fault("a number");
    return number;
  }

  JsonPathStep positions() {
    auto first = position();
    if (take(":")) return {.kind = Kind::Slice, .from = first, .to = position()};
    JsonPathStep step{Kind::Indexes};
    for (; first; first = position()) {
      step.indexes.push_back(*first);
      if (!take(",")) return step;
    }
    throw fault("a number");
  }

  JsonFilter joined(Test test) {
    JsonFilter filter{test};
    do {
      filter.parts.push_back(test == Test::Or ? joined(Test::And) : nested());
    } while (take_word(test == Test::Or ? "||" : "&&"));
    return filter;
  }

  JsonFilter nested() {
    if (++depth_ > kDeepestFilter) throw fault("less nesting");
    JsonFilter filter{Test::Not};
    if (take_word("!")) {
      filter.parts.push_back(nested());
    } else if (take("(")) {
      filter = joined(Test::Or);
      expect(")");
    } else {
      filter = comparison();
    }
    --depth_;
    return filter;
  }

  JsonFilter comparison() {
    JsonFilter filter{.left = operand()};
    for (const auto& [word, test] : kOperators) {
      if (!take_word(word)) continue;
      filter.test = test;
      if (test == Test::Matches) {
        filter.pattern = pattern();
      } else {
        filter.right = operand();
      }
      break;
    }
    return filter;
  }

  Regex pattern() {
    rest_ = trim(rest_);
    if (!rest_.starts_with('/')) throw fault("a pattern between slashes");
    const std::string body = take_quoted(true);
    return Regex(take("i") ? "(?i)" + body : body);
  }

  JsonOperand operand() {
    if (take_word("@")) return {.path = steps(true)};
    if (take("$")) {
      ++roots_;
      return {.path = steps(true), .from_root = true};
    }
    const auto tree = std::make_shared<JsonTree>();
    literal(*tree, false);
    return {tree};
  }

  void literal(JsonTree& tree, bool in_list) {
    if (!in_list && take_word("[")) {
      const size_t opened = tree.open(JsonKind::Array);
      while (!take_word("]")) {
        literal(tree, true);
        take_word(",");
      }
      return tree.close(opened);
    }
    if (at_quote()) {
      tree.characters().append(take_quoted(false));
      return tree.end_scalar(JsonKind::String);
    }
    const std::string_view word = take_until(in_list ? " ,]" : kEndsOperand);
    MemorySource source(word);
    JsonReader reader(JsonSyntax::Lenient);
    reader.start(source);
    const JsonKind kind = word.empty() ? JsonKind::String : reader.read_value().kind();
    if (kind >= JsonKind::String) throw fault("a path, a number, or text in quotes");
    tree.characters().append(word);
    tree.end_scalar(kind);
  }

  std::string_view text_;
  std::string_view rest_;
  int depth_ = 0;
  size_t roots_ = 0;
};

}  // namespace

std::vector<JsonPathStep> parse_json_path(std::string_view text) {
  text = trim(text);
  // A key such as "@id" or "$ref" is no root.
  const bool has_root =
      text.find_first_of("$@") == 0 && (text.size() == 1 || text.find_first_of(".[") == 1);
  const std::string whole = message("{}{}", has_root ? "" : "$.", text);
  return PathParser(whole).whole();
}

}  // namespace decant::files
