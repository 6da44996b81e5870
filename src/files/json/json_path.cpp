#include "files/json/json_path.h"

#include <algorithm>
#include <span>

#include "files/json/json_path_syntax.h"
#include "values/decimal.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

using Kind = JsonPathStep::Kind;
using Test = JsonFilter::Test;
using Steps = std::span<const JsonPathStep>;

bool is_definite(const JsonPathStep& step) {
  return step.kind == Kind::Keys || step.kind == Kind::Length ||
         (step.kind == Kind::Indexes && step.indexes.size() == 1);
}

void copy_into(JsonValue value, JsonTree& tree) {
  if (value.is_scalar()) {
    tree.characters().append(value.text());
    return tree.end_scalar(value.kind());
  }
  const size_t opened = tree.open(value.kind());
  for (const JsonValue child : value) {
    tree.characters().append(child.key());
    tree.end_key();
    copy_into(child, tree);
  }
  tree.close(opened);
}

/// Of two numbers or two strings.
std::optional<int> order_of(JsonValue left, JsonValue right) {
  if (left.kind() != right.kind()) return std::nullopt;
  if (left.is(JsonKind::String)) return left.text().compare(right.text());
  if (!left.is(JsonKind::Number)) return std::nullopt;
  const auto first = Decimal::parse(left.text());
  const auto second = Decimal::parse(right.text());
  return first && second ? std::optional(first->compare(*second)) : std::nullopt;
}

bool are_equal(JsonValue left, JsonValue right) {
  if (const auto order = order_of(left, right)) return *order == 0;
  Bytes first;
  Bytes second;
  print_json(left, JsonStyle::Plain, first);
  print_json(right, JsonStyle::Plain, second);
  return first.view() == second.view();
}

bool holds(JsonValue list, JsonValue value) {
  if (!list.is(JsonKind::Array)) return false;
  for (const JsonValue item : list) {
    if (are_equal(item, value)) return true;
  }
  return false;
}

std::optional<size_t> length_of(JsonValue value) {
  if (value.is(JsonKind::String)) return java_length(value.text());
  return value.is_scalar() ? std::nullopt : std::optional(value.size());
}

bool compares(Test test, JsonValue left, JsonValue right) {
  const auto order = order_of(left, right);
  switch (test) {
    case Test::Less:
      return order && *order < 0;
    case Test::LessOrEqual:
      return order && *order <= 0;
    case Test::Greater:
      return order && *order > 0;
    case Test::GreaterOrEqual:
      return order && *order >= 0;
    case Test::In:
    case Test::NotIn:
      return holds(right, left) == (test == Test::In);
    case Test::Contains:
      if (!left.is(JsonKind::String) || !order) return holds(left, right);
      return left.text().find(right.text()) != std::string_view::npos;
    case Test::All:
      for (const JsonValue wanted : right) {
        if (!holds(left, wanted)) return false;
      }
      return true;
    case Test::Size:
      return length_of(left) && std::to_string(*length_of(left)) == right.text();
    case Test::Empty:
      return length_of(left) && (length_of(left) == 0) == (right.text() == "true");
    default:
      return (order ? *order == 0 : are_equal(left, right)) == (test == Test::Equal);
  }
}

class Selection {
 public:
  Selection(JsonValue root, bool missing_is_null, JsonPath::Matches& matches)
      : root_(root), missing_is_null_(missing_is_null), matches_(matches) {}

  void follow(Steps steps, JsonValue value) {
    if (steps.empty()) return matches_.values.push_back(value);
    const JsonPathStep& step = steps.front();
    const Steps rest = steps.subspan(1);
    if (value.is_scalar()) return;
    switch (step.kind) {
      case Kind::Keys:
        if (value.is(JsonKind::Object)) follow_keys(step, rest, value);
        break;
      case Kind::Indexes:
      case Kind::Slice:
        if (value.is(JsonKind::Array)) follow_positions(step, rest, value);
        break;
      case Kind::Wildcard:
        for (const JsonValue child : value) follow(rest, child);
        break;
      case Kind::Scan:
        scan(rest, value);
        break;
      case Kind::Filter:
        follow_filter(*step.filter, rest, value);
        break;
      case Kind::Length: {
        JsonTree& tree = new_tree();
        tree.characters().append(std::to_string(value.size()));
        tree.end_scalar(JsonKind::Number);
        follow(rest, tree.root());
      }
    }
  }

 private:
  JsonTree& new_tree() { return *matches_.made.emplace_back(std::make_unique<JsonTree>()); }

  std::optional<JsonValue> last_member(JsonValue object, const std::string& key) const {
    const auto member = object.member(key);
    return member || !missing_is_null_ ? member : JsonValue::null();
  }

  void follow_keys(const JsonPathStep& step, Steps rest, JsonValue object) {
    if (!rest.empty() || step.keys.size() == 1) {
      for (const std::string& key : step.keys) {
        const auto member = rest.empty() ? last_member(object, key) : object.member(key);
        if (member) follow(rest, *member);
      }
      return;
    }
    // Several keys at the end make one object.
    JsonTree& tree = new_tree();
    tree.open(JsonKind::Object);
    for (const std::string& key : step.keys) {
      const auto member = last_member(object, key);
      if (!member) continue;
      tree.characters().append(key);
      tree.end_key();
      copy_into(*member, tree);
    }
    tree.close(0);
    follow(rest, tree.root());
  }

  void follow_positions(const JsonPathStep& step, Steps rest, JsonValue array) {
    const auto from_start = [&](int64_t position) {
      return position < 0 ? position + static_cast<int64_t>(array.size()) : position;
    };
    const auto follow_range = [&](int64_t first, int64_t end) {
      int64_t position = 0;
      for (JsonValue item = array.begin(); item != array.end() && position < end; ++item) {
        if (position++ >= first) follow(rest, item);
      }
    };
    if (step.kind == Kind::Slice) {
      follow_range(from_start(step.from.value_or(0)), from_start(step.to.value_or(INT32_MAX)));
    }
    for (const int64_t index : step.indexes) {
      const int64_t position = std::min<int64_t>(from_start(index), INT32_MAX);
      follow_range(position, position + 1);
    }
  }

  void follow_filter(const JsonFilter& filter, Steps rest, JsonValue value) {
    if (value.is(JsonKind::Object)) {
      if (accepts(filter, value)) follow(rest, value);
      return;
    }
    for (const JsonValue item : value) {
      if (accepts(filter, item)) follow(rest, item);
    }
  }

  void scan(Steps steps, JsonValue value) {
    if (value.is_scalar()) return;
    const JsonPathStep& next = steps.front();
    const bool takes_all =
        next.kind == Kind::Keys && next.keys.size() > 1 && steps.size() == 1 && !missing_is_null_;
    const auto has = [&](const std::string& key) { return value.member(key).has_value(); };
    // A filter meets each object once, though it is also an item of its array.
    const bool is_repeat = next.kind == Kind::Filter && value.is(JsonKind::Array);
    if (!is_repeat && (!takes_all || std::ranges::all_of(next.keys, has))) follow(steps, value);
    for (const JsonValue child : value) scan(steps, child);
  }

  /// Nothing for a path that leads nowhere. One that may match many gives an array.
  std::optional<JsonValue> value_of(const JsonOperand& operand, JsonValue item,
                                    JsonPath::Matches& found) const {
    if (operand.literal) return operand.literal->root();
    Selection inner(root_, false, found);
    inner.follow(operand.path, operand.from_root ? root_ : item);
    if (std::ranges::all_of(operand.path, is_definite)) {
      return found.values.empty() ? std::nullopt : std::optional(found.values.front());
    }
    JsonTree& tree = inner.new_tree();
    tree.open(JsonKind::Array);
    for (const JsonValue value : found.values) copy_into(value, tree);
    tree.close(0);
    return tree.root();
  }

  bool accepts(const JsonFilter& filter, JsonValue item) const {
    const auto accepted = [&](const JsonFilter& part) { return accepts(part, item); };
    if (filter.test == Test::And) return std::ranges::all_of(filter.parts, accepted);
    if (filter.test == Test::Or) return std::ranges::any_of(filter.parts, accepted);
    if (filter.test == Test::Not) return std::ranges::none_of(filter.parts, accepted);
    JsonPath::Matches on_left;
    JsonPath::Matches on_right;
    const auto left = value_of(filter.left, item, on_left);
    if (filter.test == Test::Exists) return !on_left.values.empty();
    if (filter.test == Test::Matches) {
      return left && left->is_scalar() && filter.pattern->matches(left->text());
    }
    const auto right = value_of(filter.right, item, on_right);
    if (!left || !right) return filter.test == Test::NotEqual || filter.test == Test::NotIn;
    return compares(filter.test, *left, *right);
  }

  JsonValue root_;
  bool missing_is_null_;
  JsonPath::Matches& matches_;
};

}  // namespace

JsonPath::JsonPath(std::string_view text) : JsonPath(parse_json_path(text)) {}

JsonPath::JsonPath(std::vector<JsonPathStep> steps)
    : steps_(std::make_shared<const std::vector<JsonPathStep>>(std::move(steps))) {}

JsonPath JsonPath::of_key(std::string key) {
  return JsonPath(std::vector<JsonPathStep>{{Kind::Keys, {std::move(key)}}});
}

void JsonPath::select(JsonValue root, bool missing_is_null, Matches& matches) const {
  Selection(root, missing_is_null, matches).follow(*steps_, root);
}

std::optional<JsonPath::Split> JsonPath::split() const {
  if (std::ranges::any_of(*steps_, &JsonPathStep::needs_root)) return std::nullopt;
  Split split;
  auto step = steps_->begin();
  for (; step != steps_->end() && step->keys.size() == 1; ++step) {
    split.keys.push_back(step->keys.front());
  }
  if (step == steps_->end()) return split;
  if (step->kind != Kind::Wildcard) return std::nullopt;
  split.rest = JsonPath(std::vector(step + 1, steps_->end()));
  return split;
}

}  // namespace decant::files
