#include "options/yaml_options.h"

#include <algorithm>
#include <climits>

#include "options/members.h"

namespace decant {
namespace {

using Kind = Option::Kind;
using Facts = Option::Facts;

const std::string& scalar_of(const Facts& option, const Node& value) {
  if (value.kind == Node::Kind::Map || value.kind == Node::Kind::List) {
    throw Error("bad_option", "\"{}\" takes a single value", option.key)
        .help("put the value in quotes if it holds [ ] { } or \": \"");
  }
  return value.text;
}

/// A list's items; any other value stands for a list of one.
std::span<const Node> items_of(const Node& value) {
  if (value.kind == Node::Kind::Null) return {};
  return value.kind == Node::Kind::List ? std::span(value.children) : std::span(&value, 1);
}

void read_choice(const Facts& option, const std::string& text) {
  std::vector<std::string> words;
  for (const Choice& choice : option.choices) {
    if (equals_ignoring_case(choice.yaml, text)) return set_number(option, choice.value);
    words.emplace_back(choice.yaml);
  }
  throw Error("bad_option", "{} is not a choice for \"{}\"", quoted_value(text), option.key)
      .help(did_you_mean(text, words))
      .help("choose from " + join(words, ", "));
}

void read_scalar(const Facts& option, const std::string& text) {
  if (option.kind == Kind::Text) {
    text_member(option) = text;
  } else if (option.kind == Kind::Flag) {
    const std::string word = to_lower(text);
    flag_member(option) = word == "true" || word == "yes";
    if (!flag_member(option) && word != "false" && word != "no") {
      throw Error("bad_option", "\"{}\" takes true or false, not {}", option.key,
                  quoted_value(text));
    }
  } else if (option.kind == Kind::Number) {
    const auto number = parse_integer(text);
    if (!number || *number < INT_MIN || *number > INT_MAX) {
      throw Error("bad_option", "\"{}\" takes a whole number, not {}", option.key,
                  quoted_value(text));
    }
    set_number(option, static_cast<int>(*number));
  } else {
    read_choice(option, text);
  }
}

void read_option(const Facts& option, const Node& value, std::vector<Diagnostic>& problems) {
  try {
    if (option.kind == Kind::List) {
      const auto items = items_of(value);
      option.list.resize(0);
      option.list.resize(items.size());
      for (size_t i = 0; i < items.size(); ++i)
        read_yaml(item_options(option, i), items[i], problems);
    } else if (option.kind == Kind::Texts) {
      texts_member(option).clear();
      for (const Node& item : items_of(value))
        texts_member(option).push_back(scalar_of(option, item));
    } else if (option.kind == Kind::Custom) {
      option.custom.read(value, Syntax::Yaml);
    } else {
      read_scalar(option, scalar_of(option, value));
    }
  } catch (Error& error) {
    problems.push_back(error.at({.line = value.line}).diagnostic());
  }
}

Diagnostic unknown_key(const Options& options, const Node& entry) {
  std::vector<std::string> keys;
  for (const auto& option : options.all()) keys.emplace_back(option->facts().key);
  return Error("unknown_option", "there is no option \"{}\" here", entry.name)
      .at({.line = entry.line})
      .help(did_you_mean(entry.name, keys))
      .help(keys.empty() ? "this takes no options" : "the options are " + join(keys, ", "))
      .diagnostic();
}

Node value_of(const Facts& option) {
  Node value = Node::scalar(std::string(option.key), "");
  if (option.kind == Kind::Text) {
    value.text = text_member(option);
  } else if (option.kind == Kind::Flag) {
    value.text = flag_member(option) ? "true" : "false";
  } else if (option.kind == Kind::Number) {
    value.text = std::to_string(number_member(option));
  } else if (option.kind == Kind::Choice) {
    value.text = chosen(option).yaml;
  } else if (option.kind == Kind::Texts) {
    value.kind = Node::Kind::List;
    for (const std::string& text : texts_member(option)) value.add(Node::scalar("", text));
  } else if (option.kind == Kind::List) {
    value.kind = Node::Kind::List;
    const Node defaults = with_new_item(option, all_as_yaml);
    for (size_t i = 0; i < option.list.size(); ++i) {
      value.add(write_yaml(item_options(option, i), defaults));
    }
  } else {
    value.kind = Node::Kind::Null;
    option.custom.write(value, Syntax::Yaml);
    value.name = option.key;
  }
  return value;
}

bool same(const Node& left, const Node& right) {
  return left.kind == right.kind && left.name == right.name && left.text == right.text &&
         std::ranges::equal(left.children, right.children, same);
}

}  // namespace

void read_yaml(const Options& options, const Node& value, std::vector<Diagnostic>& problems) {
  const auto& all = options.all();
  std::vector<std::string_view> given;
  if (value.kind == Node::Kind::Map) {
    for (const Node& entry : value.children) {
      const auto option =
          std::ranges::find(all, entry.name, [](const auto& each) { return each->facts().key; });
      if (option == all.end()) {
        problems.push_back(unknown_key(options, entry));
      } else {
        read_option((*option)->facts(), entry, problems);
        given.push_back(entry.name);
      }
    }
  } else if (value.kind != Node::Kind::Null && all.empty()) {
    problems.push_back(
        Error("bad_option", "this takes no options").at({.line = value.line}).diagnostic());
  } else if (value.kind != Node::Kind::Null) {
    read_option(all.front()->facts(), value, problems);
    given.push_back(all.front()->facts().key);
  }
  for (const auto& option : all) {
    const Facts& facts = option->facts();
    if (facts.required && std::ranges::find(given, facts.key) == given.end()) {
      problems.push_back(Error("missing_option", "the option \"{}\" is missing", facts.key)
                             .at({.line = value.line})
                             .help(facts.help)
                             .diagnostic());
    }
  }
}

Node all_as_yaml(const Options& options) {
  Node map = Node::map();
  for (const auto& option : options.all()) map.add(value_of(option->facts()));
  return map;
}

Node write_yaml(const Options& options, const Node& defaults) {
  Node all = all_as_yaml(options);
  Node changed = Node::map();
  for (size_t i = 0; i < all.children.size(); ++i) {
    if (options.all()[i]->facts().required || !same(all.children[i], defaults.children[i])) {
      changed.add(std::move(all.children[i]));
    }
  }
  const bool only_the_first = changed.children.size() == 1 &&
                              changed.children[0].name == defaults.children[0].name &&
                              changed.children[0].kind == Node::Kind::Scalar;
  return only_the_first ? Node::scalar("", changed.children[0].text) : changed;
}

std::vector<std::string> texts_with_role(const Options& options, Role role) {
  std::vector<std::string> texts;
  for (const auto& each : options.all()) {
    const Facts& option = each->facts();
    std::vector<std::string> found;
    if (option.kind == Kind::List) {
      for (size_t i = 0; i < option.list.size(); ++i) {
        for (std::string& text : texts_with_role(item_options(option, i), role)) {
          found.push_back(std::move(text));
        }
      }
    } else if (option.role == role && option.kind == Kind::Text) {
      found = {text_member(option)};
    } else if (option.role == role && option.kind == Kind::Texts) {
      found = texts_member(option);
    }
    std::erase(found, "");
    texts.insert(texts.end(), found.begin(), found.end());
  }
  return texts;
}

bool declares_role(const Options& options, Role role) {
  return std::ranges::any_of(options.all(), [role](const auto& each) {
    const Facts& option = each->facts();
    if (option.kind != Kind::List) return option.role == role;
    return with_new_item(option, [role](const Options& item) { return declares_role(item, role); });
  });
}

}  // namespace decant
