#include "options/kettle_options.h"

#include <algorithm>
#include <climits>

#include "options/members.h"

namespace decant {
namespace {

using Kind = Option::Kind;
using Facts = Option::Facts;

std::string_view first_spelling(std::string_view spellings) {
  return spellings.substr(0, spellings.find('|'));
}

/// Splits "keys/key#name" into the repeated element and the tag within it.
std::pair<std::string_view, std::string_view> split_at_hash(std::string_view path) {
  const size_t hash = path.find('#');
  if (hash == std::string_view::npos) return {path, {}};
  return {path.substr(0, hash), path.substr(hash + 1)};
}

const Node* find_tag(const Node& element, std::string_view paths) {
  const Node* empty = nullptr;
  for (const std::string& path : split(paths, "|")) {
    const Node* node = path.empty() ? &element : element.find(path);
    if (node == nullptr) continue;
    if (!node->text.empty() || !node->children.empty()) return node;
    empty = node;
  }
  return empty;
}

const Choice* find_choice(const Facts& option, std::string_view text) {
  for (const Choice& choice : option.choices) {
    for (const std::string& spelling : split(choice.kettle, "|")) {
      if (equals_ignoring_case(spelling, trim(text))) return &choice;
    }
  }
  return nullptr;
}

void read_choice(const Facts& option, std::string_view text) {
  const Choice* choice = find_choice(option, text);
  if (choice == nullptr && option.forgiving)
    choice = find_choice(option, option.absent.value_or(""));
  if (choice != nullptr) {
    set_number(option, choice->value);
  } else if (!text.empty() && !option.forgiving) {
    throw Error("unsupported_option", "decant does not support {} for <{}>", quoted_value(text),
                first_spelling(option.xml));
  }
}

void read_scalar(const Facts& option, std::string_view text) {
  if (text.empty()) text = option.absent.value_or("");
  if (option.kind == Kind::Text) {
    text_member(option) = text;
  } else if (option.kind == Kind::Flag) {
    const std::string word = to_upper(trim(text));
    flag_member(option) = (word == "Y" || word == "YES" || word == "TRUE") != option.inverted;
  } else if (option.kind == Kind::Number) {
    // Kettle takes what is not a number for a missing one.
    auto number = parse_integer(text);
    if (!number) number = parse_integer(option.absent.value_or(""));
    if (number)
      set_number(option, static_cast<int>(std::clamp<int64_t>(*number, INT_MIN, INT_MAX)));
  } else if (option.kind == Kind::Choice) {
    read_choice(option, text);
  }
}

/// The nth of each repeated tag, gathered into an element for each item.
std::vector<Node> regroup(const Facts& list, const Node& parent) {
  list.list.resize(1);
  const Options sample = item_options(list, 0);
  std::vector<Node> items(
      parent.find_all(first_spelling(sample.all().front()->facts().xml)).size());
  for (const auto& option : sample.all()) {
    const auto tags = parent.find_all(first_spelling(option->facts().xml));
    for (size_t i = 0; i < std::min(tags.size(), items.size()); ++i) items[i].add(*tags[i]);
  }
  return items;
}

std::vector<const Node*> find_repeated(const Node& element, std::string_view paths) {
  for (const std::string& path : split(paths, "|")) {
    if (auto found = element.find_all(path); !found.empty()) return found;
  }
  return {};
}

void read_list(const Facts& option, const Node& element, std::vector<Diagnostic>& problems) {
  std::vector<Node> regrouped;
  std::vector<const Node*> items;
  if (!option.side_by_side) {
    items = find_repeated(element, option.xml);
  } else if (const Node* parent = find_tag(element, option.xml)) {
    regrouped = regroup(option, *parent);
    for (const Node& item : regrouped) items.push_back(&item);
  }
  option.list.resize(0);
  option.list.resize(items.size());
  for (size_t i = 0; i < items.size(); ++i)
    read_kettle(item_options(option, i), *items[i], problems);
}

void read_texts(const Facts& option, const Node& element) {
  const auto [path, inner] = split_at_hash(option.xml);
  texts_member(option).clear();
  for (const Node* item : find_repeated(element, path)) {
    texts_member(option).push_back(inner.empty() ? item->text : item->text_at(inner));
  }
}

std::string scalar_text(const Facts& option) {
  if (option.kind == Kind::Text) return text_member(option);
  if (option.kind == Kind::Flag) return flag_member(option) != option.inverted ? "Y" : "N";
  if (option.kind == Kind::Number) return std::to_string(number_member(option));
  return std::string(first_spelling(chosen(option).kettle));
}

void refuse_if_used(const Facts& option) {
  bool used = false;
  if (option.kind == Kind::List) {
    used = option.list.size() > 0;
  } else if (option.kind == Kind::Texts) {
    used = !texts_member(option).empty();
  } else if (option.kind == Kind::Custom) {
    Node value;
    option.custom.write(value, Syntax::Yaml);
    used = value.kind != Node::Kind::Null;
  } else {
    used = scalar_text(option) != option.absent.value_or(option.kind == Kind::Flag ? "N" : "");
  }
  if (used) {
    throw Error("not_in_kettle", "a Kettle file cannot say what the option \"{}\" says",
                option.key);
  }
}

/// The element at a path, made if need be; for an empty path, the element itself.
Node& element_at(Node& element, std::string_view path) {
  if (path.empty()) return element;
  if (const Node* found = element.find(path)) return const_cast<Node&>(*found);
  return element.add_at(path);
}

void write_option(const Facts& option, Node& element) {
  const std::string_view path = first_spelling(option.xml);
  if (option.kind == Kind::List) {
    for (size_t i = 0; i < option.list.size(); ++i) {
      write_kettle(item_options(option, i),
                   option.side_by_side ? element_at(element, path) : element.add_at(path));
    }
  } else if (option.kind == Kind::Texts) {
    const auto [repeated, inner] = split_at_hash(option.xml);
    for (const std::string& text : texts_member(option)) {
      Node& item = element.add_at(first_spelling(repeated), inner.empty() ? text : "");
      if (!inner.empty()) item.add_at(inner, text);
    }
  } else if (option.kind == Kind::Custom) {
    option.custom.write(element_at(element, path), Syntax::Kettle);
  } else if (option.kind == Kind::Choice && chosen(option).kettle.empty()) {
    throw Error("not_in_kettle", "a Kettle file cannot say \"{}: {}\"", option.key,
                chosen(option).yaml);
  } else {
    element.add_at(path, scalar_text(option));
  }
}

}  // namespace

void read_kettle(const Options& options, const Node& element, std::vector<Diagnostic>& problems) {
  for (const auto& each : options.all()) {
    const Facts& option = each->facts();
    const Node* tag = option.yaml_only ? nullptr : find_tag(element, option.xml);
    try {
      if (option.kind == Kind::List) {
        if (!option.yaml_only) read_list(option, element, problems);
      } else if (option.kind == Kind::Texts) {
        if (!option.yaml_only) read_texts(option, element);
      } else if (option.kind == Kind::Custom) {
        if (tag != nullptr) option.custom.read(*tag, Syntax::Kettle);
      } else {
        read_scalar(option, tag != nullptr ? tag->text : "");
      }
    } catch (Error& error) {
      problems.push_back(error.at({.line = (tag != nullptr ? *tag : element).line}).diagnostic());
    }
  }
  for (const Options::Unsupported& setting : options.all_unsupported()) {
    const Node* tag = element.find(setting.xml);
    if (tag == nullptr || trim(tag->text).empty()) continue;
    if (equals_ignoring_case(trim(tag->text), setting.harmless)) continue;
    problems.push_back(Error("unsupported_option", "decant does not support {}", setting.what)
                           .at({.line = tag->line})
                           .diagnostic());
  }
  try {
    if (options.kettle_adjustment()) options.kettle_adjustment()(element);
  } catch (Error& error) {
    problems.push_back(error.at({.line = element.line}).diagnostic());
  }
}

void write_kettle(const Options& options, Node& element) {
  for (const auto& option : options.all()) {
    if (option->facts().yaml_only) {
      refuse_if_used(option->facts());
    } else {
      write_option(option->facts(), element);
    }
  }
}

}  // namespace decant
