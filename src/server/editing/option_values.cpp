#include "server/editing/option_values.h"

#include <algorithm>

#include "options/kettle_options.h"
#include "options/members.h"
#include "options/yaml_options.h"
#include "server/editing/nodes.h"

namespace decant::server {
namespace {

using Kind = Option::Kind;
using Facts = Option::Facts;

const Facts* find_option(const Options& declared, std::string_view key) {
  for (const auto& option : declared.all()) {
    if (option->facts().key == key) return &option->facts();
  }
  return nullptr;
}

/// Any value but a map stands for the first option.
Node as_map(const Options& declared, const Node& yaml) {
  if (yaml.kind == Node::Kind::Map) return yaml;
  Node map = Node::map(yaml.name);
  map.line = yaml.line;
  if (yaml.kind != Node::Kind::Null && !declared.all().empty()) {
    map.add(named(declared.all().front()->facts().key, yaml));
  }
  return map;
}

Node long_value(const Facts& option, const Node& value) {
  if (option.kind != Kind::List && option.kind != Kind::Texts) return value;
  Node list = Node::list(std::string(option.key));
  if (option.kind == Kind::Texts) {
    for (const Node& item : as_items(value)) list.add(Node::scalar("", item.text));
    return list;
  }
  return with_new_item(option, [&](const Options& declared) {
    for (const Node& item : as_items(value)) list.add(in_long_form(declared, item));
    return list;
  });
}

Node revise_list(const Facts& option, const Node& written, const Node& values) {
  const Node before = long_value(option, written);
  const auto origins = align(before.children, values.children);
  return with_new_item(option, [&](const Options& declared) {
    Node list = Node::list(values.name);
    for (size_t i = 0; i < origins.size(); ++i) {
      const Node old = origins[i] ? as_items(written)[*origins[i]] : Node();
      Node& item = list.add(named("", revise_yaml(declared, old, values.children[i])));
      if (item.kind == Node::Kind::Null) item.kind = Node::Kind::Map;
    }
    return list;
  });
}

/// Gives each item the line of the one that it replaces, and so its comments.
Node with_lines_of(const Node& written, Node value) {
  if (written.kind != value.kind) return value;
  const auto origins = align(written.children, value.children);
  for (size_t i = 0; i < origins.size(); ++i) {
    if (origins[i]) value.children[i].line = written.children[*origins[i]].line;
  }
  return value;
}

Node without_yaml_only(const Options& declared, Node values) {
  for (const auto& each : declared.all()) {
    const Facts& option = each->facts();
    if (option.yaml_only) erase(values, option.key);
    if (option.kind != Kind::List || !has(values, option.key)) continue;
    Node list = member(values, option.key);
    put(values, with_new_item(option, [&](const Options& item_options) {
          for (Node& item : list.children) item = without_yaml_only(item_options, std::move(item));
          return list;
        }));
  }
  return values;
}

/// Gives the options that only YAML has the values that any Kettle file gives them.
void reset_yaml_only(const Options& declared) {
  for (const auto& each : declared.all()) {
    const Facts& option = each->facts();
    const std::string_view absent = option.absent.value_or("");
    if (option.kind == Kind::List) {
      if (option.yaml_only) option.list.resize(0);
      for (size_t i = 0; i < option.list.size(); ++i) reset_yaml_only(item_options(option, i));
    }
    if (!option.yaml_only) continue;
    if (option.kind == Kind::Text) text_member(option) = absent;
    if (option.kind == Kind::Texts) texts_member(option).clear();
    if (option.kind == Kind::Flag) flag_member(option) = (absent == "Y") != option.inverted;
    if (option.kind == Kind::Number) set_number(option, parse_integer(absent).value_or(0));
    for (const Choice& choice : option.choices) {
      if (choice.kettle.substr(0, choice.kettle.find('|')) != absent) continue;
      set_number(option, choice.value);
    }
  }
}

}  // namespace

Node in_long_form(const Options& declared, const Node& yaml) {
  const Node given = as_map(declared, yaml);
  Node values = Node::map();
  for (const auto& option : declared.all()) {
    const std::string_view key = option->facts().key;
    if (has(given, key)) values.add(long_value(option->facts(), member(given, key)));
  }
  for (const Node& value : given.children) {
    if (find_option(declared, value.name) == nullptr) values.add(value);
  }
  return values;
}

Node default_values(const Options& declared) {
  return in_long_form(declared, all_as_yaml(declared));
}

Node values_of(const graph::Element& element, const ElementType& type) {
  const AnyOptions fresh = type.make_options();
  const Options declared = type.options_of(fresh);
  if (element.syntax == Syntax::Yaml) return in_long_form(declared, element.settings);
  std::vector<Diagnostic> left_to_check;
  const AnyOptions read = type.read(element, left_to_check);
  return in_long_form(declared, write_yaml(type.options_of(read), all_as_yaml(declared)));
}

Node revise_yaml(const Options& declared, const Node& written, const Node& values) {
  const Node before = in_long_form(declared, written);
  const Node after = in_long_form(declared, values);
  if (same(before, after)) return written;
  Node map = as_map(declared, written);
  std::erase_if(map.children, [&](const Node& old) { return !has(after, old.name); });
  for (const Node& value : after.children) {
    if (has(before, value.name) && same(member(before, value.name), value)) continue;
    const Facts* option = find_option(declared, value.name);
    const Node& old = member(map, value.name);
    const bool is_list = option != nullptr && option->kind == Kind::List;
    put(map, is_list ? revise_list(*option, old, value) : with_lines_of(old, value));
  }
  const bool is_short = written.kind != Node::Kind::Map && map.children.size() == 1 &&
                        map.children[0].kind == Node::Kind::Scalar && !declared.all().empty() &&
                        map.children[0].name == declared.all().front()->facts().key;
  if (!is_short) return map;
  return {written.name, map.children[0].text, Node::Kind::Scalar, {}, written.line};
}

Node kettle_tags(const ElementType& type, const Node& values) {
  const AnyOptions options = type.make_options();
  const Options declared = type.options_of(options);
  std::vector<Diagnostic> problems;
  read_yaml(declared, without_yaml_only(declared, in_long_form(declared, values)), problems);
  for (const Diagnostic& problem : problems) {
    // A Kettle file may hold a step that is not filled in yet.
    if (problem.code != "missing_option") throw Error(problem);
  }
  reset_yaml_only(declared);
  Node tags = Node::map();
  write_kettle(declared, tags);
  return tags;
}

}  // namespace decant::server
