#include <algorithm>

#include "documents/error_settings.h"
#include "documents/kettle_clusters.h"
#include "documents/kettle_connection.h"
#include "documents/kettle_document.h"
#include "documents/logging.h"
#include "options/kettle_options.h"
#include "sdk/entry.h"
#include "sdk/step.h"

namespace decant {
namespace {

const char* flag(bool value) { return value ? "Y" : "N"; }

/// Sets a child of the element, which may have one already.
void set(Node& element, const std::string& tag, std::string text) {
  std::erase_if(element.children, [&](const Node& child) { return child.name == tag; });
  element.add_at(tag, std::move(text));
}

void set_position(Node& element, const std::optional<graph::Position>& position, size_t index) {
  constexpr int kSpacing = 160;
  const graph::Position place =
      position.value_or(graph::Position{kSpacing * static_cast<int>(index + 1), kSpacing});
  set(element, "xloc", std::to_string(place.x));
  set(element, "yloc", std::to_string(place.y));
}

Node write_element(const graph::Element& element, const ElementType* type, const std::string& tag) {
  Node node = element.syntax == Syntax::Kettle ? element.settings : Node::map();
  node.name = tag;
  set(node, "name", element.name);
  set(node, "description", element.description);
  if (element.syntax == Syntax::Kettle) {
    set(node, "type", element.type);
    return node;
  }
  try {
    if (type == nullptr || type->kettle.empty()) {
      throw Error("not_in_kettle", "Kettle has no {} like \"{}\"", tag, element.type);
    }
    set(node, "type", split(type->kettle, "|").front());
    write_kettle(type->options_of(type->read_or_throw(element)), node);
  } catch (Error& error) {
    error.at(element.location).step(element.name);
    throw;
  }
  return node;
}

void write_info(const graph::Document& document, Node& info) {
  info.add_at("name", document.name);
  info.add_at("description", document.description);
  info.add_at("directory", document.repository_folder.empty() ? "/" : document.repository_folder);
  for (const graph::Parameter& parameter : document.parameters) {
    Node& element = info.add_at("parameters/parameter");
    element.add_at("name", parameter.name);
    element.add_at("default_value", parameter.default_value);
    element.add_at("description", parameter.description);
  }
  info.add_at("shared_objects_file", document.shared_objects_file.raw);
}

void write_notes_and_connections(const graph::Document& document, Node& root) {
  for (const graph::Note& note : document.notes) {
    Node& element = root.add_at("notepads/notepad");
    element.add_at("note", note.text);
    set_position(element, note.position, 0);
    element.add_at("width", std::to_string(note.width));
    element.add_at("heigth", std::to_string(note.height));
  }
  for (const graph::Connection& connection : document.connections) {
    if (!write_kettle_cluster(connection, root)) root.add(write_kettle_connection(connection));
  }
}

Node write(const graph::Transformation& transformation) {
  Node root = Node::map("transformation");
  Node& info = root.add_at("info");
  write_info(transformation, info);
  write_kettle_logging(transformation.logging, false, info);
  info.add_at("unique_connections", flag(transformation.unique_connections));
  write_notes_and_connections(transformation, root);
  for (const graph::Hop& hop : transformation.hops) {
    Node& element = root.add_at("order/hop");
    element.add_at("from", hop.from);
    element.add_at("to", hop.to);
    element.add_at("enabled", flag(hop.enabled));
  }
  for (size_t index = 0; index < transformation.steps.size(); ++index) {
    const graph::Step& step = transformation.steps[index];
    Node& element = root.add(write_element(step, find_step_type(step.type, step.syntax), "step"));
    set(element, "distribute", flag(step.distribute));
    set(element, "copies", step.copies.raw);
    set(element, "GUI", "");
    set_position(element.children.back(), step.position, index);
    element.add_at("GUI/draw", flag(step.drawn));
  }
  for (const graph::Step& step : transformation.steps) {
    if (!step.on_error) continue;
    Node& element = root.add_at("step_error_handling/error");
    element.add_at("source_step", step.name);
    element.add_at("target_step", step.on_error->target);
    element.add_at("is_enabled", "Y");
    for (const ErrorSetting& setting : kErrorSettings) {
      element.add_at(setting.tag, (*step.on_error.*setting.member).raw);
    }
  }
  return root;
}

Node write(const graph::Job& job) {
  Node root = Node::map("job");
  write_info(job, root);
  write_kettle_logging(job.logging, true, root);
  write_notes_and_connections(job, root);
  Node& entries = root.add_at("entries");
  for (size_t index = 0; index < job.entries.size(); ++index) {
    const graph::Entry& entry = job.entries[index];
    Node& element =
        entries.add(write_element(entry, find_entry_type(entry.type, entry.syntax), "entry"));
    set(element, "parallel", flag(entry.parallel));
    set(element, "draw", "Y");
    set(element, "nr", std::to_string(entry.number));
    set_position(element, entry.position, index);
  }
  for (const graph::JobHop& hop : job.hops) {
    Node& element = root.add_at("hops/hop");
    element.add_at("from", hop.from);
    element.add_at("to", hop.to);
    element.add_at("from_nr", std::to_string(hop.from_number));
    element.add_at("to_nr", std::to_string(hop.to_number));
    element.add_at("enabled", flag(hop.enabled));
    element.add_at("evaluation", flag(hop.follow != graph::Follow::OnFailure));
    element.add_at("unconditional", flag(hop.follow == graph::Follow::Always));
  }
  return root;
}

}  // namespace

Node write_kettle_document(const AnyDocument& document) {
  return std::visit([](const auto& graph) { return write(graph); }, document);
}

}  // namespace decant
