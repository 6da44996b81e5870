#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "base/node.h"

// Comparing and changing trees of nodes. Unlike Node::find, these take a key exactly as it is.

namespace decant::server {

using Nodes = std::span<const Node>;

/// Whether both hold the same, whatever their own names and lines.
bool same(const Node& left, const Node& right);
bool same(Nodes left, Nodes right);

/// A map of texts.
Node record(std::initializer_list<std::pair<std::string_view, std::string>> members);
Node named(std::string_view name, Node node);

/// A Null node where there is none.
const Node& member(const Node& map, std::string_view key);
bool has(const Node& map, std::string_view key);
const std::string& text_of(const Node& map, std::string_view key);
bool is_true(const Node& map, std::string_view key);
Nodes items_of(const Node& map, std::string_view key);
/// A list's items; any other value but Null stands for a list of one.
Nodes as_items(const Node& value);

/// In place of the member with its name, whose line it takes, or else at the end.
void put(Node& map, Node value);
void erase(Node& map, std::string_view key);

/// For each of `after`, the one of `before` that it is or was most likely edited from.
std::vector<std::optional<size_t>> align(Nodes before, Nodes after);

}  // namespace decant::server
