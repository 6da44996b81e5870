#include "server/editing/renames.h"

#include <algorithm>

#include "server/editing/drawing.h"

namespace decant::server {
namespace {

/// New names by the old ones, which are in lower case.
using Renames = std::map<std::string, std::string>;
using TagTest = bool (*)(const std::string& lower_name);

Renames renames_of(std::string_view part, const Node& before, const Node& after) {
  std::map<std::string, std::pair<std::string, std::string>> names;
  for (const Node& item : items_of(after, part)) {
    if (!origin_of(item)) continue;
    const std::string& old = text_of(original_of(item, items_of(before, part)), "name");
    // A pasted copy has the same origin, and comes later.
    names.emplace(to_lower(old), std::pair(old, text_of(item, "name")));
  }
  Renames renames;
  for (const auto& [key, change] : names) {
    if (!key.empty() && change.first != change.second) renames[key] = change.second;
  }
  return renames;
}

void rename_below(Tag& tag, TagTest holds_a_name, const Renames& renames) {
  if (renames.empty()) return;
  for (Tag& child : tag.children) {
    rename_below(child, holds_a_name, renames);
    if (!child.children.empty() || !holds_a_name(to_lower(child.name))) continue;
    const auto found = renames.find(to_lower(child.read().text));
    if (found != renames.end()) child.set_text(found->second);
  }
}

void rename_below(Node& node, std::string_view key_end, const Renames& renames) {
  for (Node& child : node.children) {
    rename_below(child, key_end, renames);
    if (!child.name.ends_with(key_end)) continue;
    const auto found = renames.find(to_lower(child.text));
    if (found != renames.end()) child.text = found->second;
  }
}

bool names_a_connection(const std::string& tag) { return tag.ends_with("connection"); }

/// Before version 4, each count had a tag of its own.
bool names_a_logged_step(const std::string& tag) {
  constexpr std::string_view kTags[] = {"subject", "read",   "write",   "input",
                                        "output",  "update", "rejected"};
  return std::ranges::count(kTags, tag) > 0;
}

/// As Kettle's own steps spell it.
bool names_a_step(const std::string& tag) {
  return tag.find("step") != std::string::npos || tag == "from" || tag.starts_with("send_");
}

}  // namespace

void follow_kettle_renames(const Node& before, const Node& after, Tag& root) {
  const bool is_job = text_of(before, "kind") == "job";
  const Renames connections = renames_of("connections", before, after);
  const Renames steps = is_job ? Renames() : renames_of("elements", before, after);

  if (Tag* holder = root.find(is_job ? "entries" : "")) {
    auto element = items_of(before, "elements").begin();
    for (Tag& tag : holder->children) {
      if (!equals_ignoring_case(tag.name, is_job ? "entry" : "step")) continue;
      if (type_in(before, *element++) != nullptr) continue;
      rename_below(tag, names_a_connection, connections);
      rename_below(tag, names_a_step, steps);
    }
  }
  for (Tag& tag : root.children) {
    const std::string name = to_lower(tag.name);
    if (name == "info" || name.ends_with("-log-table")) {
      rename_below(tag, names_a_connection, connections);
    } else if (name == "logconnection" && connections.contains(to_lower(tag.read().text))) {
      tag.set_text(connections.at(to_lower(tag.read().text)));
    }
  }
  if (Tag* log = root.find("info/log")) rename_below(*log, names_a_logged_step, steps);
  if (Tag* handling = root.find("step_error_handling")) {
    const TagTest is_target = [](const std::string& tag) { return tag == "target_step"; };
    for (Tag& error : handling->children) {
      if (!error.read().flag_at("is_enabled")) rename_below(error, is_target, steps);
    }
  }
}

void follow_yaml_renames(const Node& before, const Node& after, Node& root) {
  const auto logging = std::ranges::find(root.children, "logging", &Node::name);
  if (logging == root.children.end()) return;
  rename_below(*logging, "connection", renames_of("connections", before, after));
  rename_below(*logging, "step", renames_of("elements", before, after));
}

}  // namespace decant::server
