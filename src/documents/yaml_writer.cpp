#include <algorithm>
#include <map>

#include "documents/error_settings.h"
#include "documents/logging.h"
#include "documents/step_links.h"
#include "documents/xml.h"
#include "documents/yaml_document.h"
#include "documents/yaml_outline.h"
#include "options/yaml_options.h"
#include "sdk/entry.h"
#include "sdk/step.h"

namespace decant {
namespace {

/// Leaves out an empty text.
void add_text(Node& map, std::string key, std::string text) {
  if (!text.empty()) map.add(Node::scalar(std::move(key), std::move(text)));
}

void add_unless_empty(Node& map, Node child) {
  if (!child.children.empty()) map.add(std::move(child));
}

Node names_node(const std::string& key, const std::vector<std::string>& names) {
  if (names.size() == 1) return Node::scalar(key, names.front());
  Node list = Node::list(key);
  for (const std::string& name : names) list.add(Node::scalar("", name));
  return list;
}

Node position_node(graph::Position position) {
  return names_node("at", {std::to_string(position.x), std::to_string(position.y)});
}

Node connection_node(const graph::Connection& connection) {
  Node map = Node::map(connection.name);
  add_text(map, "type", connection.type);
  add_text(map, "access", connection.access);
  for (const auto& [key, member] : kConnectionKeys) add_text(map, key, (connection.*member).raw);
  Node attributes = Node::map("attributes");
  for (const auto& [code, value] : connection.attributes) add_text(attributes, code, value.raw);
  add_unless_empty(map, std::move(attributes));
  const bool only_a_url = map.children.size() == 1 && !connection.url.empty();
  return only_a_url ? Node::scalar(connection.name, connection.url.raw) : map;
}

Node write_common(const graph::Document& document) {
  Node root = Node::map();
  add_text(root, "decant", std::to_string(kYamlVersion));
  add_text(root, "name", document.name);
  add_text(root, "description", document.description);
  if (document.kettle_behaviour) add_text(root, "behaviour", "kettle");
  add_text(root, "shared_objects", document.shared_objects_file.raw);

  add_unless_empty(root, write_yaml_logging(document.logging));

  Node parameters = Node::map("parameters");
  for (const graph::Parameter& parameter : document.parameters) {
    if (parameters.find(parameter.name) != nullptr) continue;
    Node& entry = parameters.add(Node::scalar(parameter.name, parameter.default_value));
    if (parameter.description.empty()) continue;
    entry = Node::map(parameter.name);
    add_text(entry, "default", parameter.default_value);
    add_text(entry, "description", parameter.description);
  }
  add_unless_empty(root, std::move(parameters));

  Node connections = Node::map("connections");
  for (const graph::Connection& connection : document.connections) {
    if (connections.find(connection.name) == nullptr) connections.add(connection_node(connection));
  }
  add_unless_empty(root, std::move(connections));

  Node notes = Node::list("notes");
  for (const graph::Note& note : document.notes) {
    Node& item = notes.add(Node::map());
    add_text(item, "text", note.text);
    item.add(position_node(note.position));
  }
  add_unless_empty(root, std::move(notes));
  return root;
}

Node settings_node(const graph::Element& element, const ElementType* type) {
  Node settings = element.settings;
  settings.name = element.type;
  if (element.syntax == Syntax::Yaml) return settings;

  std::vector<Diagnostic> problems;
  const AnyOptions options = type != nullptr ? type->read(element, problems) : nullptr;
  // What decant cannot read stays XML, so that nothing is lost and `check` still reports it.
  if (type == nullptr || !problems.empty()) {
    const std::string xml = write_xml(element.settings);
    return Node::scalar("kettle_xml", xml.substr(xml.find('\n') + 1));
  }
  const AnyOptions defaults = type->make_options();
  settings = write_yaml(type->options_of(options), all_as_yaml(type->options_of(defaults)));
  settings.name = type->name;
  return settings;
}

Node write_element(const graph::Element& element, const std::string& name,
                   const ElementType* type) {
  Node item = Node::map();
  add_text(item, "name", name);
  add_text(item, "description", element.description);
  item.add(settings_node(element, type));
  if (element.position) item.add(position_node(*element.position));
  return item;
}

Node error_handling_node(const graph::ErrorHandling& handling) {
  Node map = Node::map("on_error");
  add_text(map, "to", handling.target);
  for (const ErrorSetting& setting : kErrorSettings) {
    add_text(map, setting.key, (handling.*setting.member).raw);
  }
  return map;
}

/// YAML deals rows out in the order of the steps, where Kettle goes by the order of the hops.
std::vector<const graph::Step*> in_dealing_order(const graph::Transformation& transformation) {
  std::map<std::string, size_t> first_hop_to;
  std::map<std::string, int> hops_from;
  for (const graph::Hop& hop : transformation.hops) ++hops_from[to_lower(hop.from)];
  for (const graph::Hop& hop : transformation.hops) {
    if (hops_from[to_lower(hop.from)] > 1)
      first_hop_to.emplace(to_lower(hop.to), first_hop_to.size());
  }
  std::vector<const graph::Step*> steps;
  std::vector<size_t> places;
  std::vector<const graph::Step*> dealt_to;
  for (const graph::Step& step : transformation.steps) {
    if (first_hop_to.contains(to_lower(step.name))) {
      places.push_back(steps.size());
      dealt_to.push_back(&step);
    }
    steps.push_back(&step);
  }
  std::ranges::sort(dealt_to, {},
                    [&](auto* step) { return first_hop_to.at(to_lower(step->name)); });
  for (size_t i = 0; i < places.size(); ++i) steps[places[i]] = dealt_to[i];
  return steps;
}

/// In YAML, naming a step draws the hop. A Kettle file may still name one whose hop was deleted.
graph::Transformation with_missing_hops_disabled(graph::Transformation transformation) {
  const auto add = [&hops = transformation.hops](const std::string& from, const std::string& to) {
    const bool is_drawn = std::ranges::any_of(hops, [&](const graph::Hop& hop) {
      return equals_ignoring_case(hop.from, from) && equals_ignoring_case(hop.to, to);
    });
    if (!is_drawn) hops.push_back({from, to, false});
  };
  for (const graph::Step& step : transformation.steps) {
    const Links links = links_of(step);
    for (const std::string& info : links.infos) add(info, step.name);
    for (const std::string& target : links.targets) add(step.name, target);
  }
  return transformation;
}

Node write(const graph::Transformation& original) {
  const graph::Transformation transformation = with_missing_hops_disabled(original);
  Node root = write_common(transformation);
  if (transformation.unique_connections) add_text(root, "unique_connections", "true");
  const auto exists = [&](const std::string& name) {
    return std::ranges::any_of(transformation.steps,
                               [&](auto& step) { return equals_ignoring_case(step.name, name); });
  };
  Node& items = root.add(Node::list("steps"));
  for (const graph::Step* step : in_dealing_order(transformation)) {
    std::vector<std::string> from;
    std::vector<std::string> disabled_from;
    int hops_out = 0;
    for (const graph::Hop& hop : transformation.hops) {
      hops_out += equals_ignoring_case(hop.from, step->name) ? 1 : 0;
      if (equals_ignoring_case(hop.to, step->name) && exists(hop.from)) {
        (hop.enabled ? from : disabled_from).push_back(hop.from);
      }
    }
    // Spoon keeps a disabled hop beside one that was drawn again.
    std::erase_if(disabled_from, [&](const std::string& name) {
      return std::ranges::count(from, to_lower(name), to_lower) > 0;
    });
    if (!step->drawn && hops_out == 0 && from.empty()) continue;  // it never runs

    const StepType* type = find_step_type(step->type, step->syntax);
    Node& item = items.add(write_element(*step, step->name, type));
    if (!from.empty() || !links_of(*step).is_source) item.add(names_node("from", from));
    if (!disabled_from.empty()) item.add(names_node("disabled_from", disabled_from));
    if (step->copies.raw != "1") add_text(item, "copies", step->copies.raw);
    const bool could_deal =
        hops_out > 1 || std::ranges::any_of(transformation.steps,
                                            [](auto& other) { return other.copies.raw != "1"; });
    if (step->distribute && hops_out > 0 && could_deal) add_text(item, "distribute", "true");
    if (step->on_error) item.add(error_handling_node(*step->on_error));
  }
  return root;
}

std::string entry_name(const std::string& name, int number) {
  return number == 0 ? name : message("{} ({})", name, number + 1);
}

void write_next_entries(const graph::Job& job, const graph::Entry& entry, Node& item) {
  // In the order of the hops, which is the order in which the entries run.
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const graph::JobHop& hop : job.hops) {
    if (!hop.enabled || hop.from_number != entry.number) continue;
    if (!equals_ignoring_case(hop.from, entry.name)) continue;
    const std::string key = hop.follow == graph::Follow::Always      ? "always"
                            : hop.follow == graph::Follow::OnSuccess ? "on_success"
                                                                     : "on_failure";
    auto group = std::ranges::find(groups, key, [](auto& each) { return each.first; });
    if (group == groups.end()) group = groups.insert(groups.end(), {key, {}});
    const bool jumps_ahead = std::any_of(group + 1, groups.end(), [&](const auto& later) {
      return key == "always" || later.first == "always";
    });
    if (jumps_ahead && !entry.parallel) {
      throw Error("not_in_yaml", "YAML would run the entries after this one in another order")
          .at(entry.location)
          .step(entry.name)
          .help("redraw its hops so that the unconditional ones come first or last");
    }
    group->second.push_back(entry_name(hop.to, hop.to_number));
  }
  for (const auto& [key, names] : groups) item.add(names_node(key, names));
  if (item.find("always") == nullptr && item.find("on_success") == nullptr) {
    item.add(Node::list("on_success"));
  }
}

Node write(const graph::Job& job) {
  Node root = write_common(job);
  std::vector<const graph::Entry*> entries;
  entries.reserve(job.entries.size());
  for (const graph::Entry& entry : job.entries) entries.push_back(&entry);
  std::ranges::stable_partition(entries,
                                [](const graph::Entry* entry) { return entry->is_start(); });
  Node& items = root.add(Node::list("entries"));
  for (const graph::Entry* entry : entries) {
    Node& item = items.add(write_element(*entry, entry_name(entry->name, entry->number),
                                         find_entry_type(entry->type, entry->syntax)));
    if (entry->parallel) add_text(item, "parallel", "true");
    write_next_entries(job, *entry, item);
  }
  return root;
}

}  // namespace

Node write_yaml_document(const AnyDocument& document) {
  return std::visit([](const auto& graph) { return write(graph); }, document);
}

}  // namespace decant
