#include "server/editing/drawing.h"

#include <algorithm>

#include "documents/error_settings.h"
#include "documents/yaml_document.h"
#include "documents/yaml_outline.h"
#include "sdk/entry.h"
#include "sdk/step.h"
#include "server/editing/option_values.h"

namespace decant::server {
namespace {

std::string word(bool flag) { return flag ? "true" : "false"; }

std::string id_at(size_t index) { return message("e{}", index); }

/// Leaves out an item for which `draw` gives a Null node.
template <typename Item, typename Draw>
Node draw_all(std::string name, const std::vector<Item>& items, const Draw& draw) {
  Node list = Node::list(std::move(name));
  for (size_t index = 0; index < items.size(); ++index) {
    Node item = draw(items[index]);
    if (item.kind == Node::Kind::Null) continue;
    item.add_at("origin", std::to_string(index));
    list.add(std::move(item));
  }
  return list;
}

void add_position(const graph::Position& position, Node& item) {
  item.add_at("x", std::to_string(position.x));
  item.add_at("y", std::to_string(position.y));
}

Node draw_parameter(const graph::Parameter& parameter) {
  return record({{"name", parameter.name},
                 {"default", parameter.default_value},
                 {"description", parameter.description}});
}

Node draw_connection(const graph::Connection& connection) {
  Node item =
      record({{"name", connection.name}, {"type", connection.type}, {"access", connection.access}});
  for (const auto& [key, part] : kConnectionKeys) item.add_at(key, (connection.*part).raw);
  Node& attributes = item.add(Node::list("attributes"));
  for (const auto& [code, value] : connection.attributes) {
    attributes.add(record({{"name", code}, {"value", value.raw}}));
  }
  return item;
}

Node draw_note(const graph::Note& note) {
  Node item = record({{"text", note.text}});
  add_position(note.position, item);
  return item;
}

Node draw_common(const graph::Document& document, const std::string& kind) {
  Node drawing = record({{"kind", kind},
                         {"name", document.name},
                         {"description", document.description},
                         {"kettleBehaviour", word(document.kettle_behaviour)}});
  drawing.add(draw_all("parameters", document.parameters, draw_parameter));
  drawing.add(draw_all("connections", document.connections, draw_connection));
  drawing.add(draw_all("notes", document.notes, draw_note));
  return drawing;
}

Node draw_element(const graph::Element& element, size_t index, const ElementType* type,
                  Syntax file_syntax) {
  // XML inside a YAML file is there because decant could not read it.
  const bool has_form = type != nullptr && element.syntax == file_syntax;
  Node item = record({{"id", id_at(index)},
                      {"name", element.name},
                      {"description", element.description},
                      {"type", has_form ? std::string(type->name) : element.type}});
  item.add(named("options", has_form ? values_of(element, *type) : Node()));
  if (element.position) add_position(*element.position, item);
  return item;
}

Node draw_error_handling(const graph::ErrorHandling& handling) {
  Node map = record({{"to", handling.target}});
  for (const ErrorSetting& setting : kErrorSettings) {
    map.add_at(setting.key, (handling.*setting.member).raw);
  }
  return named("onError", std::move(map));
}

Node draw(const graph::Transformation& transformation, const Source& source) {
  Node drawing = draw_common(transformation, "transformation");
  drawing.add_at("uniqueConnections", word(transformation.unique_connections));
  std::map<std::string, std::string> ids;
  drawing.add(draw_all("elements", transformation.steps, [&](const graph::Step& step) {
    const size_t index = &step - transformation.steps.data();
    ids.emplace(to_lower(step.name), id_at(index));
    Node item = draw_element(step, index, find_step_type(step.type, step.syntax), source.syntax());
    item.add_at("copies", step.copies.raw);
    item.add_at("distribute", word(step.distribute));
    item.add_at("drawn", word(step.drawn));
    if (step.on_error) item.add(draw_error_handling(*step.on_error));
    return item;
  }));
  drawing.add(draw_all("hops", transformation.hops, [&](const graph::Hop& hop) {
    const auto from = ids.find(to_lower(hop.from));
    const auto to = ids.find(to_lower(hop.to));
    if (from == ids.end() || to == ids.end()) return Node();
    return record({{"from", from->second}, {"to", to->second}, {"enabled", word(hop.enabled)}});
  }));
  return drawing;
}

Node draw(const graph::Job& job, const Source& source) {
  Node drawing = draw_common(job, "job");
  std::map<std::pair<std::string, int>, std::string> ids;
  drawing.add(draw_all("elements", job.entries, [&](const graph::Entry& entry) {
    const size_t index = &entry - job.entries.data();
    ids.emplace(std::pair(to_lower(entry.name), entry.number), id_at(index));
    Node item =
        draw_element(entry, index, find_entry_type(entry.type, entry.syntax), source.syntax());
    item.add_at("parallel", word(entry.parallel));
    item.add_at("number", std::to_string(entry.number));
    item.add_at("start", word(entry.is_start()));
    return item;
  }));
  drawing.add(draw_all("hops", job.hops, [&](const graph::JobHop& hop) {
    const auto from = ids.find({to_lower(hop.from), hop.from_number});
    const auto to = ids.find({to_lower(hop.to), hop.to_number});
    if (from == ids.end() || to == ids.end()) return Node();
    return record({{"from", from->second},
                   {"to", to->second},
                   {"enabled", word(hop.enabled)},
                   {"follow", follow_key(hop.follow)}});
  }));
  return drawing;
}

Node draw_project(const Source& source) {
  graph::Document project;
  const YamlOutline yaml(source.path());
  for (const Node& entry : yaml.entries(source.tree(), "connections")) {
    project.connections.push_back(read_yaml_connection(entry, source.path()));
  }
  return draw_common(project, "project");
}

}  // namespace

Node drawing_of(const Source& source) {
  if (is_project_file(source.path())) return draw_project(source);
  const auto draw_graph = [&](auto graph) {
    // Named clusters are read as connections too, after the others, but have no such tag.
    if (source.syntax() == Syntax::Kettle) {
      graph.connections.resize(source.tree().find_all("connection").size());
    }
    return draw(graph, source);
  };
  return std::visit(draw_graph, parse_document(source.text(), source.path()));
}

const ElementType* type_in(const Node& drawing, const Node& element) {
  if (member(element, "options").kind == Node::Kind::Null) return nullptr;
  const std::string& name = text_of(element, "type");
  if (text_of(drawing, "kind") == "job") return find_entry_type(name, Syntax::Yaml);
  return find_step_type(name, Syntax::Yaml);
}

std::optional<size_t> origin_of(const Node& item) {
  const auto origin = parse_integer(text_of(item, "origin"));
  return origin ? std::optional<size_t>(*origin) : std::nullopt;
}

const Node& original_of(const Node& item, Nodes before) {
  static const Node none;
  const auto origin = origin_of(item);
  if (!origin) return none;
  const auto found = std::ranges::lower_bound(before, origin, {}, origin_of);
  if (found != before.end() && origin_of(*found) == origin) return *found;
  throw Error("bad_request", "the drawing has a part that its file never had");
}

std::map<std::string, std::string> names_by_id(const Node& drawing) {
  std::map<std::string, std::string> names;
  for (const Node& element : items_of(drawing, "elements")) {
    names[text_of(element, "id")] = text_of(element, "name");
  }
  return names;
}

const char* follow_key(graph::Follow follow) {
  if (follow == graph::Follow::Always) return "always";
  return follow == graph::Follow::OnSuccess ? "on_success" : "on_failure";
}

graph::Connection connection_from(const Node& drawn) {
  graph::Connection connection{.name = text_of(drawn, "name"),
                               .type = text_of(drawn, "type"),
                               .access = text_of(drawn, "access")};
  for (const auto& [key, part] : kConnectionKeys) connection.*part = text_of(drawn, key);
  for (const Node& attribute : items_of(drawn, "attributes")) {
    if (text_of(attribute, "name").empty()) continue;
    connection.attributes[text_of(attribute, "name")] = text_of(attribute, "value");
  }
  return connection;
}

}  // namespace decant::server
