#include "server/editing/yaml_hops.h"

#include <algorithm>
#include <utility>

#include "documents/yaml_document.h"
#include "server/editing/drawing.h"

namespace decant::server {
namespace {

/// The hops that one item lists: the names under each of its keys.
using Listed = std::map<std::string, std::vector<std::string>>;

constexpr const char* kHopKeys[] = {"from", "disabled_from", "on_success", "on_failure", "always"};

/// By the id of the element: a step lists the hops to it, and an entry those from it.
std::map<std::string, Listed> hops_drawn(const Node& drawing) {
  const auto names = names_by_id(drawing);
  std::map<std::string, Listed> hops;
  for (const Node& hop : items_of(drawing, "hops")) {
    const std::string& from = text_of(hop, "from");
    const std::string& to = text_of(hop, "to");
    if (text_of(drawing, "kind") != "job") {
      hops[to][is_true(hop, "enabled") ? "from" : "disabled_from"].push_back(names.at(from));
    } else if (is_true(hop, "enabled")) {
      hops[from][text_of(hop, "follow")].push_back(names.at(to));
    }
  }
  return hops;
}

/// By the name of the element.
std::map<std::string, Listed> hops_read(const AnyDocument& document) {
  std::map<std::string, Listed> hops;
  if (const auto* job = std::get_if<graph::Job>(&document)) {
    for (const graph::JobHop& hop : job->hops) {
      hops[hop.from][follow_key(hop.follow)].push_back(hop.to);
    }
    return hops;
  }
  for (const graph::Hop& hop : std::get<graph::Transformation>(document).hops) {
    hops[hop.to][hop.enabled ? "from" : "disabled_from"].push_back(hop.from);
  }
  return hops;
}

void write_hops(Listed hops, bool is_job, Node& item) {
  if (item.kind == Node::Kind::Scalar) {
    item.add(named(std::exchange(item.text, ""), Node()));
  }
  // An empty list keeps the order of the items from adding a hop.
  if (!is_job) hops["from"];
  if (is_job && !hops.contains("always")) hops["on_success"];
  for (const char* key : kHopKeys) {
    if (!hops.contains(key)) {
      erase(item, key);
      continue;
    }
    Node list = Node::list(key);
    for (const std::string& name : hops[key]) list.add(Node::scalar("", name));
    put(item, list.children.size() == 1 ? named(key, list.children[0]) : list);
  }
}

}  // namespace

void revise_yaml_hops(const Node& before, const Node& after, const std::vector<std::string>& ids,
                      const std::string& path, Node& root) {
  const bool is_job = text_of(after, "kind") == "job";
  const auto list = std::ranges::find(root.children, is_job ? "entries" : "steps", &Node::name);
  auto old = hops_drawn(before);
  auto wanted = hops_drawn(after);
  // First those that may name what is renamed or gone, so that the file can be read.
  for (size_t i = 0; i < ids.size(); ++i) {
    Node& item = list->children[i];
    const bool lists_hops = std::ranges::any_of(kHopKeys, [&](auto key) { return has(item, key); });
    if (lists_hops && (old[ids[i]] != wanted[ids[i]] || item.line == 0)) {
      write_hops(wanted[ids[i]], is_job, item);
    }
  }
  // Naming an entry under `on_failure` changes what follows the one above it, hence the second
  // pass.
  const auto names = names_by_id(after);
  for (int pass = 0; pass < 2; ++pass) {
    auto read = hops_read(read_yaml_document(root, path));
    for (size_t i = 0; i < ids.size(); ++i) {
      if (read[names.at(ids[i])] == wanted[ids[i]]) continue;
      write_hops(wanted[ids[i]], is_job, list->children[i]);
    }
  }
}

}  // namespace decant::server
