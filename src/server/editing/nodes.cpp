#include "server/editing/nodes.h"

#include <algorithm>

namespace decant::server {

bool same(const Node& left, const Node& right) {
  return left.kind == right.kind && left.text == right.text && same(left.children, right.children);
}

bool same(Nodes left, Nodes right) {
  return std::ranges::equal(left, right, [](const Node& one, const Node& other) {
    return one.name == other.name && same(one, other);
  });
}

Node record(std::initializer_list<std::pair<std::string_view, std::string>> members) {
  Node map = Node::map();
  for (const auto& [key, text] : members) map.add(Node::scalar(std::string(key), text));
  return map;
}

Node named(std::string_view name, Node node) {
  node.name = name;
  return node;
}

const Node& member(const Node& map, std::string_view key) {
  static const Node none;
  const auto found = std::ranges::find(map.children, key, &Node::name);
  return found != map.children.end() ? *found : none;
}

bool has(const Node& map, std::string_view key) {
  return std::ranges::find(map.children, key, &Node::name) != map.children.end();
}

const std::string& text_of(const Node& map, std::string_view key) { return member(map, key).text; }

bool is_true(const Node& map, std::string_view key) { return text_of(map, key) == "true"; }

Nodes items_of(const Node& map, std::string_view key) { return as_items(member(map, key)); }

Nodes as_items(const Node& value) {
  if (value.kind == Node::Kind::Null) return {};
  return value.kind == Node::Kind::List ? Nodes(value.children) : Nodes(&value, 1);
}

void put(Node& map, Node value) {
  const auto found = std::ranges::find(map.children, value.name, &Node::name);
  value.line = found != map.children.end() ? found->line : 0;
  if (found != map.children.end()) {
    *found = std::move(value);
  } else {
    map.add(std::move(value));
  }
}

void erase(Node& map, std::string_view key) {
  std::erase_if(map.children, [&](const Node& child) { return child.name == key; });
}

std::vector<std::optional<size_t>> align(Nodes before, Nodes after) {
  std::vector<std::optional<size_t>> origins(after.size());
  std::vector<bool> taken(before.size());
  const auto pair = [&](size_t now, size_t old) {
    origins[now] = old;
    taken[old] = true;
  };
  const auto pair_if_same = [&](size_t now, size_t old) {
    if (origins[now] || taken[old] || !same(after[now], before[old])) return false;
    pair(now, old);
    return true;
  };
  // The ends first, so that one edit in a long list costs no search.
  const size_t shorter = std::min(before.size(), after.size());
  for (size_t i = 0; i < shorter && pair_if_same(i, i);) ++i;
  for (size_t i = 1; i <= shorter && pair_if_same(after.size() - i, before.size() - i);) ++i;
  for (size_t now = 0; now < after.size(); ++now) {
    for (size_t old = 0; old < before.size() && !origins[now]; ++old) pair_if_same(now, old);
  }
  size_t next = 0;
  for (size_t now = 0; now < after.size(); ++now) {
    if (!origins[now] && next < before.size() && !taken[next]) pair(now, next);
    if (origins[now]) next = *origins[now] + 1;
  }
  return origins;
}

}  // namespace decant::server
