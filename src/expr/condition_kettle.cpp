#include <array>

#include "expr/condition.h"
#include "values/conversion.h"
#include "values/digits.h"

namespace decant::expr {
namespace {

using Test = Condition::Test;
using Join = Condition::Join;

constexpr std::array<std::string_view, 15> kFunctions = {
    "=",           "<>",      "<",        "<=",          ">",         ">=",   "REGEXP", "IS NULL",
    "IS NOT NULL", "IN LIST", "CONTAINS", "STARTS WITH", "ENDS WITH", "LIKE", "TRUE"};
constexpr std::array<std::string_view, 3> kOperators = {"OR", "XOR", "AND"};

/// Kettle takes a function that it does not know for "=".
Test test_named(std::string_view name) {
  for (size_t i = 0; i < kFunctions.size(); ++i) {
    if (equals_ignoring_case(kFunctions[i], trim(name))) return static_cast<Test>(i);
  }
  return Test::Equal;
}

/// Of a constant's own text.
const Conventions& plain_conventions() {
  static const Conventions conventions{.kettle = false};
  return conventions;
}

std::string printed_by_kettle(const Constant& constant) {
  return TextPrinter(constant.field({}), {}).print(constant.value({}));
}

/// Spoon gives most constants a mask that changes nothing.
void drop_idle_mask(Constant& constant) {
  if (constant.type == Type::String || constant.mask.find(',') != std::string::npos) return;
  const Constant bare{constant.type, constant.text};
  try {
    if (printed_by_kettle(bare) == printed_by_kettle(constant)) constant = bare;
  } catch (const Error&) {
    constant = bare;  // A mask that Java refuses can only have gone unused.
  }
}

Constant read_constant(const Node& element) {
  Constant constant{parse_type(element.text_at("type")).value_or(Type::String)};
  const std::string text = element.text_at("text");
  if (element.flag_at("isnull") || text.empty()) return {};
  constant.mask = element.text_at("mask");
  if (constant.type == Type::String || constant.type == Type::Binary) {
    return {Type::String, text, constant.mask};
  }
  if (constant.type == Type::Boolean) {
    constant.mask = parse_integer(element.text_at("length")).value_or(0) >= 3 ? "true" : "";
  }
  const Field field{"", constant.type};
  ColumnBuilder parsed(constant.type);
  // Kettle takes a constant that it cannot read for NULL.
  if (trim(text).empty() || !TextParser(field, {}).append(trim(text), parsed)) return {};
  constant.text = TextPrinter(field, plain_conventions()).print(parsed.finish().value(0));
  drop_idle_mask(constant);
  return constant;
}

void set_right_side(Condition& condition, const std::string& field,
                    const std::optional<Constant>& constant, int line) {
  if (!condition.has_right_side()) return;
  if (!field.empty() && !(constant && constant->text)) {
    condition.right = field;
  } else if (!constant) {
    throw Error("bad_condition", "the condition compares \"{}\" with nothing", condition.left)
        .at({.line = line})
        .help("give it a value or a field on its right side");
  } else if (condition.test != Test::In) {
    condition.constants = {*constant};
  } else {
    for (std::string& item : split_kettle_list(printed_by_kettle(*constant))) {
      condition.constants.push_back({Type::String, std::move(item)});
    }
  }
}

/// Files from before Kettle 2.2 have a list of keys, any of which may hold.
Condition read_old_keys(const Node& parent) {
  Condition any;
  for (const Node* key : parent.find_all("key")) {
    Condition part{.join = Join::Or, .test = test_named(key->text_at("condition"))};
    part.left = key->text_at("name");
    Constant constant;
    if (!key->text_at("value").empty()) constant.text = key->text_at("value");
    set_right_side(part, key->text_at("field"), constant, key->line);
    any.parts.push_back(std::move(part));
  }
  any.negated = any.parts.empty();
  return any;
}

Condition read_condition(const Node& element, int depth) {
  if (depth > kDeepestCondition) {
    throw Error("bad_condition", "conditions nest more than {} deep", kDeepestCondition);
  }
  Condition condition{.negated = element.flag_at("negated")};
  for (const Node* child : element.find_all("conditions/condition")) {
    Condition part = read_condition(*child, depth + 1);
    if (!condition.parts.empty()) {
      const std::string word = to_upper(trim(child->text_at("operator")));
      // Kettle passes over a part that is joined by a bare NOT.
      if (word == "NOT") continue;
      if (word == "OR" || word == "OR NOT") part.join = Join::Or;
      if (word == "XOR") part.join = Join::Xor;
      if (word == "OR NOT" || word == "AND NOT") part.negated = !part.negated;
    }
    condition.parts.push_back(std::move(part));
  }
  if (!condition.parts.empty()) return condition;
  condition.test = test_named(element.text_at("function"));
  if (condition.test == Test::True) return condition;
  condition.left = element.text_at("leftvalue");
  // Without a field it is false, negated or not.
  if (condition.left.empty()) return {.negated = true};
  const Node* value = element.find("value");
  set_right_side(condition, element.text_at("rightvalue"),
                 value != nullptr ? std::optional(read_constant(*value)) : std::nullopt,
                 element.line);
  return condition;
}

std::string kettle_text(const Constant& constant) {
  if (constant.type == Type::Number) return java_text(constant.value({}).number());
  if (!is_temporal(constant.type)) return *constant.text;
  return printed_by_kettle({constant.type, constant.text});
}

Constant joined_list(const std::vector<Constant>& items) {
  std::string list;
  for (const Constant& item : items) {
    if (!item.text) continue;
    const std::string text = kettle_text(item);
    if (text.find('\\') != std::string::npos) {
      throw Error("not_in_kettle", "a list in a Kettle condition cannot hold a backslash");
    }
    list += replace_all(text, ";", "\\;") + ";";
  }
  // Only an empty last item needs the last separator.
  if (list.size() > 1 && !list.ends_with(";;")) list.pop_back();
  return {Type::String, list};
}

void write_constant(const Constant& constant, Node& element) {
  const bool is_boolean = constant.type == Type::Boolean;
  element.add_at("name", "constant");
  element.add_at("type", std::string(type_name(constant.type)));
  element.add_at("text", constant.text ? kettle_text(constant) : "");
  element.add_at("length", is_boolean && !constant.mask.empty() ? "5" : "-1");
  element.add_at("precision", "-1");
  element.add_at("isnull", constant.text ? "N" : "Y");
  element.add_at("mask", is_boolean ? "" : constant.mask);
}

}  // namespace

Field Constant::field(const Conventions& conventions) const {
  Field result = make_field("", type, conventions);
  if (!mask.empty()) result.format.mask = mask;
  if (!mask.empty() && type == Type::Boolean) result.format.length = 5;
  return result;
}

Value Constant::value(const Conventions& conventions) const {
  if (!text) return Value(type);
  return TextParser({"", type}, {.kettle = false, .zone = conventions.zone}).parse(*text);
}

std::vector<std::string> split_kettle_list(std::string_view list) {
  std::vector<std::string> items;
  size_t start = 0;
  for (size_t i = 0; start < list.size(); ++i) {
    if (i < list.size() && (list[i] != ';' || (i > 0 && list[i - 1] == '\\'))) continue;
    items.push_back(replace_all(list.substr(start, i - start), "\\", ""));
    start = i + 1;
  }
  return items;
}

Condition condition_from_kettle(const Node& element) { return read_condition(element, 0); }

void condition_to_kettle(const Condition& condition, Node& element) {
  element.add_at("negated", condition.negated ? "Y" : "N");
  for (const Condition& part : condition.parts) {
    Node& child = element.add_at("conditions/condition");
    if (&part != &condition.parts.front()) {
      child.add_at("operator", std::string(kOperators[static_cast<size_t>(part.join)]));
    }
    condition_to_kettle(part, child);
  }
  if (!condition.parts.empty()) return;
  element.add_at("leftvalue", condition.left);
  element.add_at("function", std::string(kFunctions[static_cast<size_t>(condition.test)]));
  element.add_at("rightvalue", condition.right);
  if (!condition.has_right_side() || !condition.right.empty()) return;
  write_constant(
      condition.test == Test::In ? joined_list(condition.constants) : condition.constants.front(),
      element.add_at("value"));
}

CustomOption condition_option(Condition& member) {
  const auto read = [&member](const Node& node, Syntax syntax) {
    if (syntax == Syntax::Kettle) {
      const Node* element = node.find("condition");
      member = element != nullptr ? condition_from_kettle(*element) : read_old_keys(node);
    } else if (node.kind == Node::Kind::Scalar) {
      member = parse_condition(node.text);
    } else {
      throw Error("bad_condition", "a condition is one text, such as: salary > 3000")
          .help("put it in quotes if it holds \": \" or \" #\"");
    }
  };
  const auto write = [&member](Node& node, Syntax syntax) {
    if (syntax == Syntax::Kettle) return condition_to_kettle(member, node.add_at("condition"));
    node = Node::scalar(node.name, to_text(member));
  };
  return {read, write, R"({"type":["string","boolean"]})"};
}

}  // namespace decant::expr
