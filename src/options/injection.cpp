#include "options/injection.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "options/members.h"

namespace decant {
namespace {

using Kind = Option::Kind;
using Facts = Option::Facts;

/// An option, or one of a list's items, with its names from the most to the least certain.
struct Target {
  const Facts* option;
  std::optional<size_t> in_item;
  std::vector<std::string> declared;
  std::string yaml_path;
  std::string qualified_tag;
  std::string tag;
};

std::string last_tag(std::string_view paths) {
  const std::string_view path = paths.substr(0, paths.find('|'));
  return std::string(path.substr(path.find_last_of("/#") + 1));
}

std::vector<Target> targets_of(const Options& options) {
  std::vector<Target> targets;
  for (const auto& option : options.all()) {
    const Facts& outer = option->facts();
    if (outer.kind != Kind::List) {
      const std::string qualified = replace_all(replace_all(outer.xml, "#", "_"), "/", "_");
      const size_t hash = outer.xml.find('#');
      const size_t start = hash == std::string_view::npos ? 0 : outer.xml.rfind('/', hash) + 1;
      targets.push_back({&outer, std::nullopt, split(outer.injected, "|"), std::string(outer.key),
                         qualified.substr(start), last_tag(outer.xml)});
      continue;
    }
    with_new_item(outer, [&](const Options& item) {
      for (size_t index = 0; index < item.all().size(); ++index) {
        const Facts& inner = item.all()[index]->facts();
        if (inner.kind == Kind::List || inner.kind == Kind::Texts) continue;
        const std::string tag = last_tag(inner.xml);
        targets.push_back({&outer, index, split(inner.injected, "|"),
                           message("{}.{}", outer.key, inner.key), last_tag(outer.xml) + "_" + tag,
                           tag});
      }
      return true;
    });
  }
  return targets;
}

Target find_target(const Options& options, std::string_view key) {
  const std::vector<Target> targets = targets_of(options);
  for (const Target& target : targets) {
    if (!key.empty() && std::ranges::count(target.declared, key) > 0) return target;
  }
  const auto is_key = [wanted = replace_all(key, "_", "")](const std::string& name) {
    return !wanted.empty() && equals_ignoring_case(replace_all(name, "_", ""), wanted);
  };
  for (const Target& target : targets) {
    if (target.yaml_path == key) return target;
  }
  for (const auto name : {&Target::qualified_tag, &Target::tag}) {
    if (std::ranges::count_if(targets, is_key, name) == 1) {
      return *std::ranges::find_if(targets, is_key, name);
    }
  }
  std::vector<std::string> paths;
  paths.reserve(targets.size());
  for (const Target& target : targets) paths.push_back(target.yaml_path);
  throw Error("unsupported_injection", "decant does not support injecting {}", key)
      .help("name one of these in its place: " + join(paths, ", "));
}

int choice_named(const Facts& option, const std::string& value) {
  std::vector<std::string> names;
  for (const Choice& choice : option.choices) {
    names.emplace_back(choice.yaml);
    for (const std::string& name : split(message("{}|{}", choice.yaml, choice.kettle), "|")) {
      if (equals_ignoring_case(name, trim(value))) return choice.value;
    }
  }
  throw Error("bad_option", "{} is no value for {}", quoted_value(value), option.key)
      .help("use one of " + join(names, ", "));
}

/// A flag is injected in the terms of its Kettle tag, unless the key is the YAML one.
void assign(const Facts& option, const std::string& value, bool as_yaml) {
  if (value.empty()) return;
  if (option.kind == Kind::Text) {
    text_member(option) = value;
  } else if (option.kind == Kind::Flag) {
    flag_member(option) = injects_yes(value) != (option.inverted && !as_yaml);
  } else if (option.kind == Kind::Number) {
    const auto number = parse_integer(value);
    if (!number || *number != static_cast<int>(*number)) {
      throw Error("bad_option", "{} is no whole number for {}", quoted_value(value), option.key);
    }
    set_number(option, static_cast<int>(*number));
  } else if (option.kind == Kind::Choice) {
    set_number(option, choice_named(option, value));
  } else {
    option.custom.read(Node::scalar("", value), Syntax::Yaml);
  }
}

size_t item_count(const Facts& option) {
  return option.kind == Kind::Texts ? texts_member(option).size() : option.list.size();
}

bool is_repeated(const Target& target) {
  return target.in_item || target.option->kind == Kind::Texts;
}

}  // namespace

bool injects_yes(std::string_view value) {
  const std::string word = to_upper(trim(value));
  return word == "Y" || word == "YES" || word == "TRUE" || word == "1";
}

void inject_rows(const Options& options, std::string_view key,
                 const std::vector<std::string>& values) {
  const Target target = find_target(options, key);
  const Facts& option = *target.option;
  const bool as_yaml = target.yaml_path == key;
  if (values.empty()) return;
  if (!is_repeated(target)) return assign(option, values.front(), as_yaml);

  const size_t size = std::max(item_count(option), values.size());
  target.in_item ? option.list.resize(size) : texts_member(option).resize(size);
  for (size_t index = 0; index < values.size(); ++index) {
    if (target.in_item) {
      assign(item_options(option, index).all()[*target.in_item]->facts(), values[index], as_yaml);
    } else if (!values[index].empty()) {
      texts_member(option)[index] = values[index];
    }
  }
}

void inject_constant(const Options& options, std::string_view key, const std::string& value) {
  const Target target = find_target(options, key);
  const size_t items = is_repeated(target) ? item_count(*target.option) : 0;
  inject_rows(options, key, std::vector(std::max<size_t>(items, 1), value));
}

void check_injection_key(const Options& options, std::string_view key) {
  find_target(options, key);
}

}  // namespace decant
