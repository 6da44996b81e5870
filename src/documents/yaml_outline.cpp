#include "documents/yaml_outline.h"

#include <algorithm>

#include "documents/yaml_document.h"

namespace decant {

Error YamlOutline::error(const Node& where, std::string_view text) const {
  return Error("bad_yaml", "{}", text).at({file_, where.line});
}

void YamlOutline::allow_keys(const Node& map, const std::vector<std::string>& keys) const {
  if (map.kind == Node::Kind::Scalar || map.kind == Node::Kind::List) {
    throw error(map, "this should be keys with values").help("the keys are " + join(keys, ", "));
  }
  for (const Node& entry : map.children) {
    if (std::ranges::find(keys, entry.name) != keys.end()) continue;
    throw error(entry, message("there is no key \"{}\" here", entry.name))
        .help(did_you_mean(entry.name, keys))
        .help("the keys are " + join(keys, ", "));
  }
}

void YamlOutline::check_version(const Node& root, bool required) const {
  const Node* version = root.find("decant");
  if (version == nullptr && required) {
    throw Error("not_a_pipeline", "this YAML file does not say that it is a decant pipeline")
        .at({file_, 1})
        .help(message("start it with the line \"decant: {}\"", kYamlVersion));
  }
  if (version != nullptr && (number(*version) < 1 || number(*version) > kYamlVersion)) {
    throw error(*version,
                message("this file is in format {}, and this decant reads up to format {}",
                        version->text, kYamlVersion))
        .help("upgrade decant");
  }
}

std::string YamlOutline::text(const Node& value) const {
  if (value.kind == Node::Kind::Map || value.kind == Node::Kind::List) {
    throw error(value, "this should be a single value");
  }
  return value.text;
}

std::string YamlOutline::text(const Node& map, std::string_view key) const {
  const Node* value = map.find(key);
  return value != nullptr ? text(*value) : std::string();
}

bool YamlOutline::flag(const Node& map, std::string_view key) const {
  const std::string word = to_lower(text(map, key));
  if (word == "true" || word == "yes") return true;
  if (word.empty() || word == "false" || word == "no") return false;
  throw error(*map.find(key), message("\"{}\" takes true or false", key));
}

int YamlOutline::number(const Node& value) const {
  const auto number = parse_integer(text(value));
  if (!number || *number != static_cast<int>(*number)) {
    throw error(value, "this should be a whole number");
  }
  return static_cast<int>(*number);
}

std::span<const Node> YamlOutline::entries(const Node& map, std::string_view key) const {
  const Node* value = map.find(key);
  if (value == nullptr || value->kind == Node::Kind::Null) return {};
  if (value->kind != Node::Kind::Map) {
    throw error(*value, message("\"{}\" should be names with values", key));
  }
  return value->children;
}

std::span<const Node> YamlOutline::items(const Node& map, std::string_view key) const {
  const Node* value = map.find(key);
  if (value == nullptr || value->kind == Node::Kind::Null) return {};
  return value->kind == Node::Kind::List ? std::span(value->children) : std::span(value, 1);
}

}  // namespace decant
