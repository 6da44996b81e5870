#include "plugins/plugin_options.h"

#include <algorithm>

#include "base/kettle_password.h"
#include "sdk/scope.h"

namespace decant::plugins {
namespace {

constexpr int kDeepestList = 4;

std::string_view or_empty(const char* text) { return text == nullptr ? "" : text; }

std::vector<Choice> choices_of(std::string_view words) {
  std::vector<Choice> choices;
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find('|'));
    choices.emplace_back(choices.size(), word, word);
    words.remove_prefix(std::min(words.size(), word.size() + 1));
  }
  return choices;
}

Declaration::Item read_item(const DecantOption& option, int depth) {
  const auto fault = [&](std::string_view what) {
    return Error("bad_plugin", "its option \"{}\" {}", option.key, what);
  };
  Declaration::Item item{.option = &option, .absent = or_empty(option.default_value)};
  if (option.kind == DECANT_LIST) {
    if (option.items == nullptr || option.items->key == nullptr) throw fault("has no items");
    if (depth == kDeepestList) throw fault("nests lists more than 4 deep");
    item.items = std::make_unique<Declaration>(option.items, depth + 1);
  } else if (option.kind == DECANT_CHOICE) {
    item.choices = choices_of(or_empty(option.choices));
    const auto chosen = item.absent.empty()
                            ? item.choices.begin()
                            : std::ranges::find(item.choices, item.absent, &Choice::yaml);
    if (chosen == item.choices.end()) throw fault("has no choice to start with");
    item.default_number = chosen->value;
  } else if (option.kind == DECANT_NUMBER) {
    item.default_number = static_cast<int>(parse_integer(item.absent).value_or(0));
  } else if (option.kind == DECANT_FLAG) {
    item.absent = item.absent == "true" ? "Y" : "N";
  } else if (static_cast<unsigned>(option.kind) > DECANT_LIST) {
    throw fault("is of no known kind");
  }
  return item;
}

}  // namespace

Declaration::Declaration(const DecantOption* options, int depth) {
  for (; options != nullptr && options->key != nullptr; ++options) {
    items.push_back(read_item(*options, depth));
  }
}

Values::Values(const Declaration& declaration) {
  for (const Declaration::Item& item : declaration.items) {
    slots_.push_back({.declared = &item,
                      .text = std::string(item.absent),
                      .flag = item.absent == "Y",
                      .number = item.default_number,
                      .choice = static_cast<Chosen>(item.default_number)});
  }
}

Option& Values::declare(Slot& slot, Options& options) {
  const DecantOption& option = *slot.declared->option;
  switch (option.kind) {
    case DECANT_FLAG:
      return options.flag(slot.flag, option.key);
    case DECANT_NUMBER:
      return options.number(slot.number, option.key);
    case DECANT_CHOICE:
      return options.choice(slot.choice, option.key, slot.declared->choices);
    case DECANT_INPUT_FIELD:
      return options.text(slot.text, option.key).role(Role::InputField);
    case DECANT_PATH:
      return options.text(slot.text, option.key).role(Role::Path);
    case DECANT_PASSWORD:
      return options.text(slot.text, option.key).role(Role::Password);
    case DECANT_LIST:
      return options.list(
          option.key,
          {[&slot] { return slot.items.size(); },
           [&slot](size_t size) { slot.items.resize(size, Values(*slot.declared->items)); },
           [&slot](size_t index, Options& item) { slot.items[index].declare(item); }});
    default:
      return options.text(slot.text, option.key);
  }
}

void Values::declare(Options& options) {
  for (Slot& slot : slots_) {
    const DecantOption& declared = *slot.declared->option;
    Option& option = declare(slot, options).help(or_empty(declared.help));
    if (declared.kettle_tag != nullptr) option.xml(declared.kettle_tag);
    if (declared.default_value != nullptr) option.absent(slot.declared->absent);
    if (declared.required != 0) option.required();
  }
}

const Values::Slot* Values::find(std::string_view path) const {
  const size_t slash = path.find('/');
  const auto slot = std::ranges::find_if(slots_, [&](const Slot& each) {
    return each.declared->option->key == path.substr(0, slash);
  });
  if (slot == slots_.end()) return nullptr;
  if (slash == std::string_view::npos) return &*slot;
  path.remove_prefix(slash + 1);
  const size_t next = path.find('/');
  const auto index = static_cast<size_t>(parse_integer(path.substr(0, next)).value_or(-1));
  if (next == std::string_view::npos || index >= slot->items.size()) return nullptr;
  return slot->items[index].find(path.substr(next + 1));
}

std::optional<std::string> Values::text(std::string_view path, const Scope& scope) const {
  const Slot* slot = find(path);
  if (slot == nullptr) return std::nullopt;
  switch (slot->declared->option->kind) {
    case DECANT_FLAG:
      return slot->flag ? "true" : "false";
    case DECANT_NUMBER:
      return std::to_string(slot->number);
    case DECANT_CHOICE:
      return std::string(slot->declared->choices[static_cast<size_t>(slot->choice)].yaml);
    case DECANT_PATH:
      return slot->text.empty() ? "" : scope.path(slot->text);
    case DECANT_PASSWORD:
      return reveal_password(scope.resolve(slot->text));
    case DECANT_LIST:
      return std::nullopt;
    default:
      return scope.resolve(slot->text);
  }
}

size_t Values::item_count(std::string_view path) const {
  const Slot* slot = find(path);
  return slot == nullptr ? 0 : slot->items.size();
}

}  // namespace decant::plugins
